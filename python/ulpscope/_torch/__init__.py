"""What is particular to PyTorch. Only `calls` may be imported without it."""
