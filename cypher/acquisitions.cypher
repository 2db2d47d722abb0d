// The unreviewed acquisitions under a hypernym or any of its kinds, surest first.
//
// $term (text): the hypernym
// $probability (fraction, default none): the least probability; leaves out edges that have none
// $limit (integer, default 100): the most rows
//
// :param {term: '料理', probability: null, limit: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
MATCH walk = (term)<-[:IS_A*0..31]-(hypernym)
WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
WITH DISTINCT hypernym
MATCH (hypernym)<-[guess:ACQUIRED]-(placed)
WHERE $probability IS NULL OR guess.probability >= $probability
RETURN placed.name AS name, hypernym.name AS hypernym, guess.score AS score,
       guess.probability AS probability, guess.method AS method
ORDER BY coalesce(probability, -1) DESC, coalesce(score, -1) DESC, name, hypernym
LIMIT toInteger(coalesce($limit, 100))
