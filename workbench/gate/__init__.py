"""The only code that parses a gate file."""
