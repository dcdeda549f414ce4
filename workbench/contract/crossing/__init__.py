"""The crossed runs: frozen tests on today's work, and today's tests on the base."""
