"""What an agent may not do, whatever harness it runs in."""
