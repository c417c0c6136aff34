"""What the pages that measure a whole corpus share."""
