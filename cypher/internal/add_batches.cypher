// The commit point of a change.
UNWIND $batches AS properties
CREATE (batch:Batch)
SET batch = properties
