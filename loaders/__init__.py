"""Files in, rows out. Nothing here knows about the graph."""
