"""A linter that stops AI coding agents from inventing code."""

__version__ = "0.2.0"
