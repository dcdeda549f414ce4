"""The values that every layer speaks of. Nothing here reads or writes anything."""
