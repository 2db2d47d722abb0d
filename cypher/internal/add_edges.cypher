// A row is [hypernym, type, properties, hyponyms].
UNWIND $rows AS row
MATCH (hypernym:Term {name: row[0]})
UNWIND row[3] AS name
MATCH (hyponym:Term {name: name})
CREATE (hyponym)-[edge:$(row[1])]->(hypernym)
SET edge = row[2]
