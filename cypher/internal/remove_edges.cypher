// A row is [hyponym, hypernym]. Starting from the hyponym avoids reading a hub's children.
UNWIND $rows AS row
MATCH (hyponym:Term {name: row[0]})
UNWIND [(hyponym)-[edge:IS_A|ACQUIRED|REJECTED|ALIAS_OF|RETIRED {kb: true}]->(other:Term)
  WHERE other.name = row[1] | edge] AS edge
DELETE edge
