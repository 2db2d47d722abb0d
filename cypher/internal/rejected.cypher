// Every lasting no, by term.
MATCH (term:Term)-[:REJECTED]->(hypernym:Term)
RETURN term.name AS term, collect(hypernym.name) AS hypernyms
