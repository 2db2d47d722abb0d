// The shortest way from one term up to a common hypernym and down to another, one row a term.
//
// If one term is a kind of the other, this is the chain between them. `direction` and `acquired`
// describe the step that leads to the row.
//
// $term (text): where to start
// $other (text): where to end
// $acquired (boolean, default true): whether either term's own edge may be an acquisition
//
// :param {term: '柴犬', other: 'ツバメ', acquired: null}
MATCH (named:Term {name: normalize($term, NFKC)})
MATCH (second:Term {name: normalize($other, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term,
     coalesce(head([(second)-[:ALIAS_OF]->(main) | main]), second) AS other
UNWIND [[0, term], [1, other]] AS side
WITH side[0] AS side, side[1] AS start
MATCH walk = ANY SHORTEST (start)
  ((lower)-[edge:IS_A|ACQUIRED]->()
   WHERE (edge:IS_A AND edge.qualified IS NULL)
      OR (lower = start AND (edge:IS_A OR coalesce($acquired, true))))*
  (top)
WITH top, collect(CASE side WHEN 0 THEN walk END)[0] AS up,
     collect(CASE side WHEN 1 THEN walk END)[0] AS down
WHERE up IS NOT NULL AND down IS NOT NULL
WITH up, down
ORDER BY length(up) > 0 AND length(down) > 0, length(up) + length(down), top.name
LIMIT 1
WITH length(up) AS turn, nodes(up) + tail(reverse(nodes(down))) AS terms,
     relationships(up) + reverse(relationships(down)) AS edges
UNWIND range(0, size(edges)) AS step
RETURN step, terms[step].name AS name,
       CASE WHEN step = 0 THEN null WHEN step <= turn THEN 'up' ELSE 'down' END AS direction,
       step > 0 AND type(edges[step - 1]) = 'ACQUIRED' AS acquired
