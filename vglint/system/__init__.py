"""Running programs and writing files."""
