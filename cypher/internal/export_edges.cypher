// Every pair, users' own included, grouped so that few rows cross the wire.
MATCH (hyponym:Term)-[edge:IS_A|ACQUIRED|REJECTED]->(hypernym:Term)
WHERE hyponym.name IS :: STRING NOT NULL AND hypernym.name IS :: STRING NOT NULL
RETURN hypernym.name AS hypernym,
       CASE
         WHEN edge:REJECTED THEN 'rejected'
         WHEN edge:ACQUIRED THEN 'acquired'
         WHEN edge.accepted = true THEN 'accepted'
         ELSE 'taxonomy'
       END AS status,
       toFloatOrNull(edge.probability) AS probability,
       toFloatOrNull(edge.score) AS score,
       toStringOrNull(edge.method) AS method,
       toStringList([] + coalesce(edge.sources, [])) AS sources,
       CASE WHEN edge.qualified IS NOT NULL
         THEN toStringList([] + coalesce(edge.senses, ['qualified']))
         ELSE []
       END AS senses,
       collect(hyponym.name) AS hyponyms
