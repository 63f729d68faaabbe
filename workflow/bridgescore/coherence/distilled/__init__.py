"""A small encoder that has learnt to give the values of a causal model."""
