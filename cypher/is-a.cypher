// Whether a term is a kind of another. Always one row, for unknown terms too.
//
// `is_a` speaks for the taxonomy alone. `acquired` says that only an unreviewed acquisition leads
// there, and `rejected` that somebody said no to this very pair.
//
// $term (text): the narrower term
// $hypernym (text): the broader term
//
// :param {term: '柴犬', hypernym: '動物'}
OPTIONAL MATCH (named:Term {name: normalize($term, NFKC)})
OPTIONAL MATCH (second:Term {name: normalize($hypernym, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term,
     coalesce(head([(second)-[:ALIAS_OF]->(main) | main]), second) AS hypernym
CALL (term, hypernym) {
  MATCH (term)-[first:IS_A|ACQUIRED]->(parent)
  WITH parent, first:ACQUIRED AS acquired
  MATCH walk = (parent)-[:IS_A*0..31]->(above)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
  WITH above, acquired, min(length(walk)) AS further
  WHERE above = hypernym
  RETURN min([acquired, further + 1]) AS best
}
RETURN coalesce(NOT best[0], false) AS is_a, best[1] AS depth, coalesce(best[0], false) AS acquired,
       hypernym IS NOT NULL AND hypernym IN [(term)-[:REJECTED]->(refused) | refused] AS rejected
