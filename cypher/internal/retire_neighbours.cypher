// Keep users' properties of old neighbour edges on RETIRED_SIMILAR_TO edges.
UNWIND $names AS name
MATCH (term:Term {name: name})-[edge:SIMILAR_TO {kb: true, measure: $measure}]->(other)
CREATE (term)-[kept:RETIRED_SIMILAR_TO]->(other)
SET kept = properties(edge)
DELETE edge
