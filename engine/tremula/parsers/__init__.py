"""The dependency parsers, a folder each. `parser.py` says what one has to offer."""
