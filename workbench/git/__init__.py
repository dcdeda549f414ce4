"""Reading a repository through git's plumbing: trees, diffs and the working tree."""
