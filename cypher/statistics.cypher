// How many terms, edges and batches there are. Neo4j keeps these counts, so nothing is scanned.
CALL () { MATCH (:Term) RETURN count(*) AS terms }
CALL () { MATCH ()-[:IS_A]->(:Term) RETURN count(*) AS is_a }
CALL () { MATCH ()-[:ACQUIRED]->(:Term) RETURN count(*) AS acquired }
CALL () { MATCH ()-[:REJECTED]->(:Term) RETURN count(*) AS rejected }
CALL () { MATCH ()-[:ALIAS_OF]->(:Term) RETURN count(*) AS aliases }
CALL () { MATCH ()-[:SIMILAR_TO]->(:Term) RETURN count(*) AS similar }
CALL () { MATCH (:Batch) RETURN count(*) AS batches }
RETURN terms, is_a, acquired, rejected, aliases, similar, batches
