// For `kb check`: the taxonomy, read afresh and by another query than the one that it checks.
MATCH (term:Term) WHERE term.name IS :: STRING NOT NULL
MATCH (term)-[edge:IS_A]->(parent:Term) WHERE parent.name IS :: STRING NOT NULL
RETURN parent.name AS hypernym,
       collect(CASE WHEN edge.qualified IS NULL THEN term.name END) AS plain,
       collect(CASE WHEN edge.qualified IS NOT NULL THEN term.name END) AS qualified
