// Each edge that leads up from these terms. Of two for one pair, IS_A comes last.
UNWIND $names AS name
MATCH (:Term {name: name})-[edge:IS_A|ACQUIRED|REJECTED]->(hypernym:Term)
RETURN name, hypernym.name AS hypernym, type(edge) AS type
ORDER BY name, hypernym, type = 'IS_A'
