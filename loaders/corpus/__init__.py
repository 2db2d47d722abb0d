"""Corpus files: documents in, counts out."""
