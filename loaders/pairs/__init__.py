"""Pair files and term lists, as people save them."""
