// Names with several senses, such as 高瀬川 the river and 高瀬川 (小説), most senses first.
//
// A sense is a title's qualifier; the empty one stands for the title without any.
//
// $limit (integer, default 100): the most rows
//
// :param {limit: null}
MATCH (term)-[edge:IS_A]->()
WHERE edge.senses IS NOT NULL
WITH DISTINCT term WHERE term:Term
MATCH (term)-[edge:IS_A]->(hypernym)
UNWIND coalesce(edge.senses, []) + CASE WHEN edge.qualified THEN [] ELSE [''] END AS sense
WITH term, sense, hypernym ORDER BY sense, hypernym.name
WITH term, collect(DISTINCT sense) AS senses, collect(DISTINCT hypernym.name) AS hypernyms
WHERE size(senses) > 1
RETURN term.name AS name, senses, hypernyms
ORDER BY size(senses) DESC, name
LIMIT toInteger(coalesce($limit, 100))
