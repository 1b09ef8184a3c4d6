"""Code that the project already has."""
