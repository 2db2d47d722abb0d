// Drop one measure's neighbours of these terms, but none that carries a user's property.
UNWIND $names AS name
MATCH (:Term {name: name})-[edge:SIMILAR_TO {kb: true, measure: $measure}]->()
WHERE size(keys(edge)) = 3
DELETE edge
