"""Review Workbench: evidence for deciding whether to believe "done"."""
