// Terms that the plan found missing. A row is [name, folded].
UNWIND $rows AS row
CREATE (:Term {name: row[0], folded: row[1], kb: true})
