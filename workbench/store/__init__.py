"""What is kept on disk: the ledger, git snapshots and configuration."""
