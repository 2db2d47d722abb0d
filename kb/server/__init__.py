"""The local Neo4j: install, start, import, dump."""
