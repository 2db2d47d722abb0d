// Where a pair came from: its sources, articles and senses, and the batch that wrote its edge.
//
// An edge that you made in Cypher has no sources and no batch.
//
// $term (text): the narrower term
// $hypernym (text, default all): the broader term
//
// :param {term: '柴犬', hypernym: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
OPTIONAL MATCH (second:Term {name: normalize($hypernym, NFKC)})
WITH term, coalesce(head([(second)-[:ALIAS_OF]->(main) | main]), second) AS wanted
MATCH (term)-[edge:IS_A|ACQUIRED|REJECTED]->(hypernym)
WHERE $hypernym IS NULL OR hypernym = wanted
OPTIONAL MATCH (batch:Batch {id: edge.batch})
RETURN hypernym.name AS hypernym, type(edge) AS edge, edge.sources AS sources,
       edge.origins AS origins, edge.articles AS articles, edge.senses AS senses,
       edge.method AS method, edge.score AS score, edge.batch AS batch, batch.action AS action,
       batch.file AS file, batch.time AS time, batch.user AS user
ORDER BY hypernym, edge
