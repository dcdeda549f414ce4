"""Scratch copies: any tree, ready to run, with the user's own files out of reach."""
