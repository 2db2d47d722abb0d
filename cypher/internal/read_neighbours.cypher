// Each term's stored neighbours under one measure, as [name, weight].
UNWIND $names AS name
OPTIONAL MATCH (term:Term {name: name})
RETURN name, coalesce(
  [(term)-[edge:SIMILAR_TO {kb: true, measure: $measure}]->(other) | [other.name, edge.weight]], []
) AS neighbours
