// A row is [term, a list of [neighbour, weight]].
UNWIND $rows AS row
MATCH (term:Term {name: row[0]})
UNWIND row[1] AS new
MATCH (other:Term {name: new[0]})
CREATE (term)-[:SIMILAR_TO {weight: new[1], measure: $measure, kb: true}]->(other)
