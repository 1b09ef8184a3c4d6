"""Mistakes particular to Python."""
