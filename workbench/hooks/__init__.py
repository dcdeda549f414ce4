"""Hooks for coding agents and for git. Only `claude` and `install` know a harness."""
