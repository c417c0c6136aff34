"""Relations for any tree, from a linear model over hashed features, within the rules of UD."""
