"""Trained models: using and storing one, finding one by name, and the data that they need."""
