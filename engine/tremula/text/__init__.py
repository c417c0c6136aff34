"""Sentences: making them from text, and reading and writing them as CoNLL-U."""
