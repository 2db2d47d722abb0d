// A row is [term, neighbours, weights].
UNWIND $rows AS row
MATCH (term:Term {name: row[0]})
UNWIND range(0, size(row[1]) - 1) AS position
MATCH (other:Term {name: row[1][position]})
CREATE (term)-[:SIMILAR_TO {weight: row[2][position], measure: $measure, kb: true}]->(other)
