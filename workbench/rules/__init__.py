"""House rules: lessons, policies and elevated paths."""
