"""The `kb` command: parse, call the Python API, print."""
