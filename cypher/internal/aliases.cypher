// The terms that the variants among these names stand for.
UNWIND $names AS name
MATCH (:Term {name: name})-[:ALIAS_OF]->(term:Term)
RETURN name, term.name AS term
