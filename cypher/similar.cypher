// The stored nearest neighbours of a term in the taxonomy, most similar first.
//
// $term (text): whose neighbours
// $measure (text, default as tuned): which stored neighbours to list
// $limit (integer, default 20): the most rows
//
// :param {term: '深川めし', measure: null, limit: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
OPTIONAL MATCH (tuned:KnowledgeBase)
MATCH (term)-[similar:SIMILAR_TO {measure: coalesce($measure, tuned.measure, 'dds')}]->(neighbour)
WITH neighbour, similar ORDER BY similar.weight DESC, neighbour.name
LIMIT toInteger(coalesce($limit, 20))
RETURN neighbour.name AS name, similar.weight AS weight, similar.measure AS measure,
       [(neighbour)-[:IS_A]->(parent) | parent.name] AS parents
