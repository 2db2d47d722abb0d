// A row is [name, {ids, not_a_term}].
UNWIND $rows AS row
MATCH (term:Term {name: row[0], kb: true})
SET term.ids = row[1].ids, term.not_a_term = row[1].not_a_term
