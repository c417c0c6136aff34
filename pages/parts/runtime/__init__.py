"""What keeps a page running: its frame, its URL, its caches and its long jobs."""
