// For `kb check`: a random sample of one method's acquisitions, with their terms' neighbours.
MATCH (term:Term)-[guess:ACQUIRED {kb: true, method: $method}]->(hypernym:Term)
WHERE $source IN guess.sources AND EXISTS { (term)-[:SIMILAR_TO {measure: $measure}]->() }
WITH term, guess, hypernym ORDER BY rand() LIMIT $size
RETURN term.name AS term, hypernym.name AS hypernym, coalesce(toFloatOrNull(guess.score), 0.0) AS score,
       [(term)-[similar:SIMILAR_TO {measure: $measure}]->(other:Term) WHERE similar.weight IS NOT NULL
        | [other.name, similar.weight]] AS neighbours
