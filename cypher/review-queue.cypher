// The acquisitions that wait for review, surest first.
//
// $probability (fraction, default none): the least probability; leaves out edges that have none
// $limit (integer, default 100): the most rows
//
// :param {probability: null, limit: null}
MATCH (term)-[guess:ACQUIRED]->(hypernym:Term)
WHERE $probability IS NULL OR guess.probability >= $probability
WITH term, guess, hypernym
ORDER BY coalesce(guess.probability, -1) DESC, coalesce(guess.score, -1) DESC, term.name, hypernym.name
LIMIT toInteger(coalesce($limit, 100))
RETURN term.name AS term, hypernym.name AS hypernym, guess.score AS score,
       guess.probability AS probability, guess.method AS method, guess.neighbours AS neighbours
