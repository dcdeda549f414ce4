"""The tests of a project, apart from its work: which they are, and how they changed."""
