"""Check a finished run from its files alone."""
