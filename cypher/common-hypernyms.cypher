// The lowest hypernyms that two terms share, nearest first.
//
// A term counts as its own hypernym here: the answer for 柴犬 and 犬 is 犬.
//
// $term (text): one term
// $other (text): the other
// $acquired (boolean, default true): whether either term's own edge may be an acquisition
//
// :param {term: '柴犬', other: '三毛猫', acquired: null}
MATCH (named:Term {name: normalize($term, NFKC)})
MATCH (second:Term {name: normalize($other, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term,
     coalesce(head([(second)-[:ALIAS_OF]->(main) | main]), second) AS other
UNWIND [[0, term], [1, other]] AS side
WITH side[0] AS side, side[1] AS start
CALL (start) {
  RETURN start AS above, 0 AS steps
  UNION ALL
  MATCH (start)-[first:IS_A|ACQUIRED]->(parent)
  WHERE first:IS_A OR coalesce($acquired, true)
  WITH parent
  MATCH walk = (parent)-[:IS_A*0..31]->(above:Term)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
  WITH above, min(length(walk)) AS further
  RETURN above, further + 1 AS steps
}
WITH above, min(CASE side WHEN 0 THEN steps END) AS depth,
     min(CASE side WHEN 1 THEN steps END) AS other_depth
WHERE depth IS NOT NULL AND other_depth IS NOT NULL
WITH collect({node: above, depth: depth, other_depth: other_depth}) AS shared,
     collect([(above)-[edge:IS_A]->(higher) WHERE edge.qualified IS NULL OR depth * other_depth = 0
              | higher]) AS parents
UNWIND shared AS common
WITH common WHERE none(higher IN parents WHERE common.node IN higher)
RETURN common.node.name AS name, common.depth AS depth, common.other_depth AS other_depth
ORDER BY depth + other_depth, name
