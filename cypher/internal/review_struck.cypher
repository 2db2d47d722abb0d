// Which of these names are marked as not a term.
UNWIND $names AS name
MATCH (term:Term {name: name})
WHERE term.not_a_term
RETURN name
