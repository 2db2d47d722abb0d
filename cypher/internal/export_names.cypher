// The terms that have aliases or IDs.
MATCH (term:Term)
WHERE term.name IS :: STRING NOT NULL AND (term.ids IS NOT NULL OR EXISTS { ()-[:ALIAS_OF]->(term) })
RETURN term.name AS term,
       [(variant:Term)-[:ALIAS_OF]->(term) WHERE variant.name IS :: STRING NOT NULL | variant.name] AS aliases,
       toStringList([] + coalesce(term.ids, [])) AS ids
