"""Trees of files to lint. The only package that runs git."""
