"""The panels of the Tagging page."""
