"""Lists drawn from three different parsers, whose errors differ more than one parser's do."""
