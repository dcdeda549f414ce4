"""House rules that feed a review."""
