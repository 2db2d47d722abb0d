// The tops of the taxonomy, those with the most children first.
//
// $limit (integer, default 100): the most rows
//
// :param {limit: null}
MATCH (root:Term)
WHERE NOT EXISTS { (root)-[:IS_A]->() }
WITH root, COUNT { (root)<-[:IS_A]-() } AS children
WHERE children > 0
RETURN root.name AS name, children
ORDER BY children DESC, name
LIMIT toInteger(coalesce($limit, 100))
