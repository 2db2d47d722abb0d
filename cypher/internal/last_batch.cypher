// The newest committed batch.
MATCH (batch:Batch {kb: true}) WHERE batch.id IS NOT NULL
RETURN batch.id AS id, batch.token AS token
ORDER BY id DESC LIMIT 1
