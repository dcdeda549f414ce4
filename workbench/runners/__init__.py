"""What test runners report: their summaries, their counts, and their tests by name."""
