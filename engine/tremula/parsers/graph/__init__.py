"""Parsers that score each arc on its own, and the exact inference that this allows."""
