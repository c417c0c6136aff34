"""Text that the visitor types on Explore or Tagging, and the gallery of examples."""
