// Our terms that no edge leaves or reaches.
MATCH (term:Term {kb: true})
WHERE NOT EXISTS { (term)--() }
RETURN collect(term.name) AS names
