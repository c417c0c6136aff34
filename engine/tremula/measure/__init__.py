"""Scoring and comparing on a corpus, and learning sigma from such scores."""
