// The direct hypernyms of each of these terms.
UNWIND $names AS name
MATCH (term:Term {name: name})
RETURN name, [(term)-[:IS_A]->(parent) | parent.name] AS parents
