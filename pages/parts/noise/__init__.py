"""The panels of the Noise page."""
