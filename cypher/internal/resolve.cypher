// The terms that a name may stand for: itself, or else those that differ from it only in case.
OPTIONAL MATCH (exact:Term {name: $name})
UNWIND CASE WHEN exact IS NOT NULL THEN [exact] ELSE COLLECT {
  MATCH (term:Term {name: $folded}) RETURN term
  UNION
  MATCH (term:Term {folded: $folded}) RETURN term
} END AS named
RETURN DISTINCT coalesce(head([(named)-[:ALIAS_OF]->(main) | main.name]), named.name) AS name
ORDER BY name
