"""Where a plan stands, and what to do next: shared by every front end."""
