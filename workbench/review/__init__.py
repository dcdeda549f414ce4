"""Blind review. Nothing here may import the gate."""
