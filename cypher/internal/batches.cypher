// Every committed batch, oldest first.
MATCH (batch:Batch {kb: true})
RETURN properties(batch) AS batch
ORDER BY batch.id
