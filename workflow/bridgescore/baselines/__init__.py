"""The methods that the pipeline compares, one in each file."""
