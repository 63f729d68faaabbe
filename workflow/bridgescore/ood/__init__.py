"""Out-of-distribution scores of the trajectory across layers, and detectors that use them."""
