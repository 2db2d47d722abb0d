// A few terms above and below one, to show what it means. No row if there is no such term.
MATCH (term:Term {name: $name})
RETURN COLLECT { MATCH (term)-[:IS_A]->(above:Term) RETURN above.name LIMIT 5 } AS above,
       COLLECT { MATCH (term)<-[:IS_A]-(below:Term) RETURN below.name LIMIT 8 } AS below
