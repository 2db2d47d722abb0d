// Delete those of these terms that we made and that hold nothing more, ours or the user's.
UNWIND $names AS name
MATCH (term:Term {name: name, kb: true})
WHERE NOT EXISTS { (term)--() } AND size(labels(term)) = 1
  AND all(key IN keys(term) WHERE key IN ['name', 'folded', 'kb'])
DELETE term
