// For `kb check`: what breaks a rule of the graph model, counted, with a few examples of each.
CALL () {
  MATCH (term:Term)-[edge:ACQUIRED|REJECTED|ALIAS_OF]->(other:Term)
  WITH term, other, type(edge) AS type, count(*) AS edges WHERE edges > 1
  RETURN 'duplicates' AS rule, term.name + ' → ' + other.name + ' (' + type + ')' AS example
  UNION ALL
  MATCH (term:Term)-[:REJECTED]->(hypernym:Term)
  WHERE hypernym IN [(term)-[:IS_A|ACQUIRED]->(parent) | parent]
  RETURN 'rejected' AS rule, term.name + ' → ' + hypernym.name AS example
  UNION ALL
  MATCH (variant:Term)-[:ALIAS_OF]->(term:Term)
  WITH variant, collect(DISTINCT term) AS terms
  WITH variant, CASE
    WHEN size(terms) > 1 THEN 'has several targets'
    WHEN any(term IN terms WHERE EXISTS { (term)-[:ALIAS_OF]->() }) THEN 'points to an alias'
    WHEN EXISTS { (variant)-[:IS_A|ACQUIRED]-(:Term) } THEN 'has is-a edges of its own'
  END AS fault
  WHERE fault IS NOT NULL
  RETURN 'aliases' AS rule, variant.name + ' ' + fault AS example
  UNION ALL
  MATCH (term:Term)
  WHERE NOT (term.name IS :: STRING NOT NULL AND term.name <> '' AND term.name IS NFKC NORMALIZED)
  RETURN 'names' AS rule, coalesce(toStringOrNull(term.name), 'a Term without a name') AS example
  UNION ALL
  MATCH (term:Term) WHERE NOT EXISTS { (term)-[:IS_A|ACQUIRED|ALIAS_OF]-() }
    AND NOT EXISTS { (term)-[:SIMILAR_TO]->() }
  RETURN 'orphans' AS rule, term.name AS example
}
WITH rule, example ORDER BY example
RETURN rule, count(*) AS count, collect(example)[..$examples] AS examples
