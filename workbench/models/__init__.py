"""The back ends that put a question to a model."""
