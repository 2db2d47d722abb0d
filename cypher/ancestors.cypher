// All that a term is a kind of, nearest first.
//
// `acquired` marks what rests on an unreviewed acquisition. `parents` are the next steps up.
//
// $term (text): where to start
// $acquired (boolean, default true): whether the first step may be an acquisition
//
// :param {term: '柴犬', acquired: null}
MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term
// Only the first step may be an acquisition or the edge of a qualified title.
MATCH (term)-[first:IS_A|ACQUIRED]->(parent)
WHERE first:IS_A OR coalesce($acquired, true)
WITH parent, first:ACQUIRED AS acquired
MATCH walk = (parent)-[:IS_A*0..31]->(ancestor:Term)
WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
WITH ancestor, acquired, min(length(walk)) AS further
// A way through the taxonomy beats one through an acquisition.
WITH ancestor, min([acquired, further + 1]) AS best
RETURN ancestor.name AS name, best[1] AS depth, best[0] AS acquired,
       COLLECT {
         MATCH (ancestor)-[edge:IS_A]->(above:Term) WHERE edge.qualified IS NULL
         RETURN above.name ORDER BY above.name
       } AS parents
ORDER BY depth, name
