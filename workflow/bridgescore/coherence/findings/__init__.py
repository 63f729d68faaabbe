"""What is wrong with a text, and where: the findings of `explain`."""
