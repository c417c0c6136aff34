"""Training the multilingual model, and measuring it."""
