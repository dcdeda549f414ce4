"""A scratch project and a story that really runs in it."""
