"""From a plan's text to its criteria, and back."""
