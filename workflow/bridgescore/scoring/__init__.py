"""A fitted model applied to a user's own texts."""
