// A row is [type, properties, families], and a family is [hypernym, hyponyms].
UNWIND $rows AS row
WITH row[0] AS type, row[1] AS properties, row[2] AS families
UNWIND families AS family
MATCH (hypernym:Term {name: family[0]})
UNWIND family[1] AS name
MATCH (hyponym:Term {name: name})
CREATE (hyponym)-[edge:$(type)]->(hypernym)
SET edge = properties
