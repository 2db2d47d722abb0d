"""Placing unknown terms under hypernyms."""
