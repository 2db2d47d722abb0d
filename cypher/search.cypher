// Terms that start with a text, then terms that contain it, whatever the width and case.
//
// $text (text): one character or more; no character has a special meaning
// $limit (integer, default 50): the most rows
//
// :param {text: '犬', limit: null}
WITH normalize($text, NFKC) AS typed
WITH typed, toLower(typed) AS text
// The branches run in turn, and only until the limit is reached. `folded` is the name in lower
// case, stored where the two differ.
CALL (typed, text) {
  MATCH (term:Term {name: typed}) RETURN term
  UNION ALL
  MATCH (term:Term {folded: text}) RETURN term
  UNION ALL
  MATCH (term:Term) WHERE term.name STARTS WITH text RETURN term
  UNION ALL
  MATCH (term:Term) WHERE term.folded STARTS WITH text RETURN term
  UNION ALL
  MATCH (term:Term) WHERE term.name CONTAINS text RETURN term
  UNION ALL
  MATCH (term:Term) WHERE term.folded CONTAINS text RETURN term
  UNION ALL
  // A term that you made in Cypher has no `folded`.
  WITH * WHERE typed <> text
  MATCH (term:Term) WHERE term.name CONTAINS typed RETURN term
}
WITH DISTINCT text, term LIMIT toInteger(coalesce($limit, 50))
RETURN term.name AS name, head([(term)-[:ALIAS_OF]->(main) | main.name]) AS alias_of,
       [(term)-[:IS_A]->(parent) | parent.name] AS parents,
       [(term)-[:ACQUIRED]->(parent) | parent.name] AS acquired_parents
ORDER BY NOT toLower(name) STARTS WITH text, size(name), name
