// The kinds of a term, nearest first.
//
// The search stops at the limit, so it is quick below any hub. Of a level that does not fit, you
// get an arbitrary part. `parents` are the terms through which a row lies below the start.
//
// $term (text): where to start
// $depth (integer, default 32): the most steps down
// $acquired (boolean, default false): whether to list unreviewed acquisitions too
// $limit (integer, default 100): the most rows
//
// :param {term: '料理', depth: null, acquired: null, limit: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
CALL (term) {
  MATCH walk = (term)<-[:IS_A*0..31]-(parent)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
  WITH DISTINCT parent
  // Only the lowest step may be an acquisition or the edge of a qualified title.
  MATCH (parent)<-[last:IS_A|ACQUIRED]-(below:Term)
  WHERE last:IS_A OR coalesce($acquired, false)
  WITH DISTINCT below LIMIT toInteger(coalesce($limit, 100))
  RETURN below
}
// Depths are measured upwards, where a term has few edges.
MATCH (below)-[first:IS_A|ACQUIRED]->(parent)
WHERE first:IS_A OR coalesce($acquired, false)
WITH term, parent, collect([below, first:ACQUIRED]) AS children
CALL (term, parent) {
  MATCH walk = (parent)-[:IS_A*0..31]->(above)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
  WITH above, min(length(walk)) AS further
  WHERE above = term
  RETURN further + 1 AS depth
}
WITH * WHERE depth <= coalesce($depth, 32)
UNWIND children AS child
WITH * ORDER BY parent.name
WITH child[0] AS below, min([child[1], depth]) AS best, collect(parent.name) AS parents
RETURN below.name AS name, best[1] AS depth, best[0] AS acquired, parents
ORDER BY depth, name
