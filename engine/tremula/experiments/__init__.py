"""The experiments of the two papers, as resumable jobs that write tidy tables."""
