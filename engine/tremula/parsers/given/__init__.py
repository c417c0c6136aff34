"""Anyone's parser: arc scores or lists of trees made elsewhere, standing in for a model."""
