// Copy these terms' neighbours into one property, which readers use while the edges are swapped.
// An item is a weight, a space and a name. Two lists would not appear at the same instant.
UNWIND $names AS name
MATCH (term:Term {name: name})
SET term['held ' + $measure] = [
  (term)-[edge:SIMILAR_TO {measure: $measure}]->(other:Term)
  WHERE edge.weight IS NOT NULL AND other.name IS NOT NULL
  | toString(edge.weight) + ' ' + other.name
]
