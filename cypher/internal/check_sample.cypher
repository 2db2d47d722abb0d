// For `kb check`: a random sample of the terms that have stored neighbours, with those.
MATCH (term:Term) WHERE EXISTS { (term)-[:SIMILAR_TO]->() }
WITH term ORDER BY rand() LIMIT $size
RETURN term.name AS term,
       [(term)-[similar:SIMILAR_TO {measure: $measure}]->(other:Term) WHERE similar.weight IS NOT NULL
        | [other.name, similar.weight]] AS neighbours
