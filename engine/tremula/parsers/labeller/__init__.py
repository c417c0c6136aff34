"""Universal Dependencies relations for any tree, from a linear model over hashed features."""
