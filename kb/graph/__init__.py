"""The graph in Neo4j: schema, batches, writes and reads."""
