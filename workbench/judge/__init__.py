"""A pairwise judge, the labels that test it, and routing on what it has earned."""
