// Why a term belongs under a hypernym, as paths that the console draws.
//
// One row for each neighbour that votes in equation 7 (see `score`), with its way up to the
// hypernym, and one for the term's own edge to the hypernym if it has one.
//
// $term (text): the placed term
// $hypernym (text, default the best acquired one): the hypernym to explain
// $limit (integer, default 15): the most neighbours
//
// :param {term: '深川めし', hypernym: null, limit: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
OPTIONAL MATCH (second:Term {name: normalize($hypernym, NFKC)})
OPTIONAL MATCH (tuned:KnowledgeBase)
WITH term, tuned, CASE
  WHEN $hypernym IS NULL THEN head(COLLECT {
    MATCH (term)-[guess:ACQUIRED]->(guessed) RETURN guessed ORDER BY guess.score DESC, guessed.name
  })
  ELSE coalesce(head([(second)-[:ALIAS_OF]->(main) | main]), second)
END AS hypernym
WHERE hypernym IS NOT NULL
CALL (term, hypernym, tuned) {
  MATCH own = (term)-[:IS_A|ACQUIRED|REJECTED]->(hypernym)
  RETURN own AS link, null AS way_up
  UNION ALL
  // No voter is drawn while a build swaps the term's edges.
  WITH coalesce(tuned.measure, 'dds') AS measure
  WHERE term['held ' + measure] IS NULL
  MATCH link = (term)-[similar:SIMILAR_TO {measure: measure}]->(neighbour)
  WHERE similar.weight >= coalesce(tuned.smin, 0.0)
  WITH link ORDER BY similar.weight DESC, neighbour.name
  WITH collect(link) AS links
  UNWIND links[..coalesce(tuned.k, 60)] AS link
  WITH link, last(nodes(link)) AS neighbour
  // Looking upwards first spares the search from both ends a hub's children.
  WHERE neighbour <> hypernym AND hypernym IN COLLECT {
    MATCH (neighbour)-[:IS_A*1..32]->(above) RETURN DISTINCT above
  }
  MATCH way_up = shortestPath((neighbour)-[:IS_A*..32]->(hypernym))
  WHERE all(edge IN relationships(way_up) WHERE edge.qualified IS NULL OR startNode(edge) = neighbour)
  RETURN link, way_up LIMIT toInteger(coalesce($limit, 15))
}
RETURN link, way_up
