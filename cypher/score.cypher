// Hypernyms for a term by equation 7 of Yamada et al. (2011), best first.
//
//   score(h) = Σ d^(r−1) × similarity
//
// over the k most similar terms that have a similarity of at least smin and lie r steps below h.
// Left out: the term itself, what lies below it, and what was rejected for it.
//
// $term (text): the term to place
// $neighbours (list, default the stored ones): maps of name and weight, one a neighbour
// $measure (text, default as tuned): which stored neighbours to use
// $k (integer, default as tuned): how many neighbours vote
// $smin (fraction, default as tuned): the least similarity that counts
// $d (fraction, default as tuned): the decay per step, from 0 to 1
// $limit (integer, default all): the most rows
//
// :param {term: '深川めし', neighbours: null, measure: null, k: null, smin: null, d: null, limit: 10}
OPTIONAL MATCH (tuned:KnowledgeBase)
OPTIONAL MATCH (named:Term {name: normalize($term, NFKC)})
WITH coalesce(head([(named)-[:ALIAS_OF]->(main) | main]), named) AS term,
     coalesce($measure, tuned.measure, 'dds') AS measure,
     toInteger(coalesce($k, tuned.k, 60)) AS k,
     coalesce($smin, tuned.smin, 0.0) AS smin,
     coalesce($d, tuned.d, 0.6) AS d

// The k nearest neighbours: stored, given, or held by the term while a build swaps its edges.
WITH *, coalesce($neighbours, [item IN term['held ' + measure] | {
  weight: toFloat(split(item, ' ')[0]), name: substring(item, size(split(item, ' ')[0]) + 1)
}]) AS listed
CALL (term, measure, listed) {
  WITH * WHERE listed IS NULL
  MATCH (term)-[similar:SIMILAR_TO {measure: measure}]->(neighbour)
  RETURN neighbour, similar.weight AS weight
  UNION ALL
  UNWIND listed AS given
  MATCH (neighbour:Term {name: given.name})
  RETURN neighbour, given.weight AS weight
}
WITH term, k, d, neighbour, weight
WHERE weight >= smin AND (term IS NULL OR neighbour <> term)
ORDER BY weight DESC, neighbour.name
WITH term, k, d, collect([neighbour, weight]) AS nearest

CALL (k, d, nearest) {
  UNWIND nearest[..k] AS voter
  WITH voter[0] AS neighbour, voter[1] AS weight
  // The edge of a qualified title counts only as a first step. With min(length(walk)) as the only
  // aggregate, the planner searches breadth first instead of listing every path.
  MATCH (neighbour)-[:IS_A]->(parent:Term)
  MATCH walk = (parent)-[:IS_A*0..31]->(hypernym)
  WHERE all(edge IN relationships(walk) WHERE edge.qualified IS NULL)
    AND all(node IN nodes(walk) WHERE node:Term)
  WITH neighbour, weight, hypernym, min(length(walk)) AS further
  WITH neighbour, weight, hypernym, further, weight * d ^ further AS share
  WHERE share > 0
  RETURN hypernym, sum(share) AS score, collect([neighbour, weight, further + 1, share]) AS votes
}

WITH term, hypernym, score, votes
ORDER BY score DESC, hypernym.name
WHERE term IS NULL OR (
  hypernym <> term
  AND NOT EXISTS { (term)-[:REJECTED]->(hypernym) }
  AND NOT (EXISTS { (term)<-[:IS_A]-() } AND term IN COLLECT {
    MATCH (hypernym)-[:IS_A*]->(above) RETURN DISTINCT above
  })
)
WITH hypernym, score, votes
LIMIT toInteger(coalesce($limit, 2147483647))
RETURN hypernym.name AS hypernym, score,
       [vote IN votes | {name: vote[0].name, weight: vote[1], steps: vote[2], share: vote[3]}] AS neighbours
