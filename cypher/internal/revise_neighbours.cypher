// Give these terms' stored neighbours their new weights, and drop those that have none.
// A row is [term, a map from neighbour to weight]. Users' properties outlive a dropped edge.
UNWIND $rows AS row
MATCH (term:Term {name: row[0]})-[edge:SIMILAR_TO {kb: true, measure: $measure}]->(other)
WITH term, edge, other, row[1][other.name] AS weight
FOREACH (_ IN CASE WHEN weight IS NULL AND size(keys(edge)) > 3 THEN [1] END |
  CREATE (term)-[kept:RETIRED_SIMILAR_TO]->(other) SET kept = properties(edge))
FOREACH (_ IN CASE WHEN weight IS NOT NULL THEN [1] END | SET edge.weight = weight)
FOREACH (_ IN CASE WHEN weight IS NULL THEN [1] END | DELETE edge)
