// Every IS_A edge, users' own included, grouped so that few rows cross the wire.
MATCH (hyponym:Term)-[edge:IS_A]->(hypernym:Term)
WHERE hyponym.name IS :: STRING NOT NULL AND hypernym.name IS :: STRING NOT NULL
WITH hypernym, edge.qualified IS NOT NULL AS qualified, collect(hyponym.name) AS hyponyms
RETURN hypernym.name AS hypernym, qualified, hyponyms
