"""The entries of the runner table, by ecosystem. `summaries.py` gathers them."""
