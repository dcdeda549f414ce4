"""Where a plan stands and what to do next, for every front end."""
