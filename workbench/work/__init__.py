"""What a step works on: a change, its ledger, and its plan if it has one."""
