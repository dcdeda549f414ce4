"""Running checks, and the steps that rest on them: falsify, freeze, verify, assess."""
