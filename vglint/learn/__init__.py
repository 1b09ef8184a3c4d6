"""Turning what the guard saw into a project's own rules."""
