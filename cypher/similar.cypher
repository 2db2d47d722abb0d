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
WITH term, coalesce($measure, tuned.measure, 'dds') AS measure
// While a build swaps a term's edges, the term holds a whole copy of the old ones.
WITH term, measure, term['held ' + measure] AS held
CALL (term, measure, held) {
  WITH * WHERE held IS NULL
  MATCH (term)-[similar:SIMILAR_TO {measure: measure}]->(neighbour)
  RETURN neighbour, similar.weight AS weight
  UNION ALL
  UNWIND held AS item
  WITH item, split(item, ' ')[0] AS number
  MATCH (neighbour:Term {name: substring(item, size(number) + 1)})
  RETURN neighbour, toFloat(number) AS weight
}
WITH neighbour, weight, measure ORDER BY weight DESC, neighbour.name
LIMIT toInteger(coalesce($limit, 20))
RETURN neighbour.name AS name, weight, measure,
       [(neighbour)-[:IS_A]->(parent) | parent.name] AS parents
