// The other kinds of a term's parents, those of the most specific parent first.
//
// `acquired` marks rows for which the term's own edge is an unreviewed acquisition.
//
// $term (text): whose siblings
// $acquired (boolean, default true): whether the term's acquired hypernyms count as parents
// $limit (integer, default 100): the most rows
//
// :param {term: 'うどん', acquired: null, limit: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
MATCH (term)-[own:IS_A|ACQUIRED]->(parent)
WHERE own:IS_A OR coalesce($acquired, true)
WITH term, parent, own:ACQUIRED AS acquired, COUNT { (parent)<-[:IS_A]-() } AS family
ORDER BY acquired, family, parent.name
MATCH (parent)<-[:IS_A]-(sibling)
WHERE sibling <> term
// Limiting before sorting keeps this quick below a hub.
WITH DISTINCT term, sibling LIMIT toInteger(coalesce($limit, 100))
MATCH (sibling)-[:IS_A]->(parent)<-[own:IS_A|ACQUIRED]-(term)
WHERE own:IS_A OR coalesce($acquired, true)
WITH sibling, collect(parent.name) AS parents, min(own:ACQUIRED) AS acquired,
     min(COUNT { (parent)<-[:IS_A]-() }) AS family
RETURN sibling.name AS name, acquired, parents
ORDER BY acquired, family, name
