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
WITH term, parent, own:ACQUIRED AS acquired, COUNT { (parent)<-[:IS_A]-() } AS size
ORDER BY acquired, size, parent.name
WITH term, collect({parent: parent, acquired: acquired, size: size}) AS families
UNWIND [family IN families | family.parent] AS parent
MATCH (parent)<-[:IS_A]-(sibling:Term)
WHERE sibling <> term
// Limiting before sorting keeps this quick below a hub.
WITH DISTINCT families, sibling LIMIT toInteger(coalesce($limit, 100))
WITH sibling, [family IN families WHERE family.parent IN [(sibling)-[:IS_A]->(own) | own]] AS shared
RETURN sibling.name AS name, shared[0].acquired AS acquired,
       [family IN shared | family.parent.name] AS parents
ORDER BY acquired, shared[0].size, name
