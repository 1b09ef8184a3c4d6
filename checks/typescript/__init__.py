"""Mistakes particular to TypeScript and JavaScript."""
