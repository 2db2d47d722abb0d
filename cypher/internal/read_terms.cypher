// These terms and the edges that leave them, as one row, which is quicker to receive than many.
UNWIND $names AS name
MATCH (term:Term {name: name})
RETURN collect([
  name, term.ids, term.not_a_term, term.kb,
  [(term)-[edge:IS_A|ACQUIRED|REJECTED|ALIAS_OF|RETIRED]->(other:Term)
    WHERE other.name IS NOT NULL | [other.name, type(edge), properties(edge)]]
]) AS terms
