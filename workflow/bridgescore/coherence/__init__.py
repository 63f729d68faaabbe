"""The score `coherence`: its interface, what its models share, and a folder for each model."""
