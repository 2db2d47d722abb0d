// The terms directly below one term, in the taxonomy or by acquisition.
MATCH (child:Term)-[edge:IS_A|ACQUIRED {kb: true}]->(:Term {name: $name})
RETURN child.name AS name, type(edge) AS type
ORDER BY name
