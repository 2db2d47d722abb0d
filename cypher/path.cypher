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
WITH term, other, side[0] AS side, side[1] AS start
CALL (start) {
  RETURN start AS top, 0 AS steps
  UNION ALL
  MATCH (start)-[first:IS_A|ACQUIRED]->(parent)
  WHERE first:IS_A OR coalesce($acquired, true)
  WITH parent
  MATCH walk = (parent)-[:IS_A*0..31]->(top:Term)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
  WITH top, min(length(walk)) AS further
  RETURN top, further + 1 AS steps
}
WITH term, other, top, min(CASE side WHEN 0 THEN steps END) AS rise,
     min(CASE side WHEN 1 THEN steps END) AS fall
WHERE rise IS NOT NULL AND fall IS NOT NULL
WITH term, other, top ORDER BY rise * fall > 0, rise + fall, top.name LIMIT 1

// Only now is a path traced: one on each side. ANY SHORTEST would list all that tie.
UNWIND [term, other] AS start
MATCH way = shortestPath((start)-[:IS_A|ACQUIRED*0..32]->(top))
WHERE all(edge IN relationships(way) WHERE (edge:IS_A AND edge.qualified IS NULL)
          OR (startNode(edge) = start AND (edge:IS_A OR coalesce($acquired, true))))
WITH collect(CASE start WHEN term THEN way END)[0] AS up,
     collect(CASE start WHEN other THEN way END)[0] AS down
WHERE up IS NOT NULL
WITH length(up) AS turn, nodes(up) + tail(reverse(nodes(down))) AS terms,
     relationships(up) + reverse(relationships(down)) AS edges
UNWIND range(0, size(edges)) AS step
RETURN step, terms[step].name AS name,
       CASE WHEN step = 0 THEN null WHEN step <= turn THEN 'up' ELSE 'down' END AS direction,
       step > 0 AND type(edges[step - 1]) = 'ACQUIRED' AS acquired
