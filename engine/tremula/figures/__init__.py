"""Drawings and charts, for the app and for notebooks alike."""
