// Send the readers of these terms back to the edges.
UNWIND $names AS name
MATCH (term:Term {name: name})
SET term['held ' + $measure] = null
