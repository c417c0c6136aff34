"""The panels of the Constituency page."""
