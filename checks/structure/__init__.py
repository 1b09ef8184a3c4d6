"""The size and shape of modules."""
