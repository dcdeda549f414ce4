"""What is kept on disk: ledgers, settings, approvals and caches."""
