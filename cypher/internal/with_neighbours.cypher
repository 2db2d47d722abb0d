// The terms that have stored neighbours under one measure.
MATCH (term:Term)
WHERE EXISTS { (term)-[:SIMILAR_TO {kb: true, measure: $measure}]->() }
RETURN collect(term.name) AS names
