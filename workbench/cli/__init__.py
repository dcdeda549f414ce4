"""The command line. Modules import their steps late, so that start-up stays fast."""
