"""`coherence` from a causal language model that reads each sentence alone and in its context."""
