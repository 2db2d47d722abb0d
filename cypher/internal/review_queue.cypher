// Every acquisition that waits for review. A threshold leaves out those without a probability.
MATCH (term:Term)-[guess:ACQUIRED {kb: true}]->(hypernym:Term)
WHERE $probability IS NULL OR guess.probability >= $probability
RETURN term.name AS term, hypernym.name AS hypernym, guess.probability AS probability,
       guess.score AS score, guess.method AS method, coalesce(guess.neighbours, []) AS neighbours
ORDER BY coalesce(probability, -1) DESC, score IS NULL, score DESC, term, hypernym
