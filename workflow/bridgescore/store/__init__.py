"""Files that are written whole, and that record what produced them."""
