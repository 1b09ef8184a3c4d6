"""Judging an agent's edits: before each, after each, and when it stops."""
