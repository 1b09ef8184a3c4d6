"""Mistakes particular to Go."""
