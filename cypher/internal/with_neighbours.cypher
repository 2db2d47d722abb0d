// The terms that have stored neighbours under one measure, and those that a killed run left held.
MATCH (term:Term)
RETURN
  collect(CASE WHEN EXISTS { (term)-[:SIMILAR_TO {kb: true, measure: $measure}]->() } THEN term.name END) AS stored,
  collect(CASE WHEN term['held ' + $measure] IS NOT NULL THEN term.name END) AS held
