// Terms that may or may not be there. A row is [name, folded].
UNWIND $rows AS row
MERGE (term:Term {name: row[0]})
ON CREATE SET term.folded = row[1], term.kb = true
