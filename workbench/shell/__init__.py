"""Read bash without running it. The pre-tool hook uses this package, so it imports little."""
