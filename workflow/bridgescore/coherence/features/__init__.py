"""The design of `e5`: a small network on features of neighbouring sentence embeddings."""
