"""The papers' experiments and the independent checks."""
