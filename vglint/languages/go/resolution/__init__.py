"""From import paths to packages, and from packages to their names."""
