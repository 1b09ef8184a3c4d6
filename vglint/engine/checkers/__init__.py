"""Asking a language's own checker what does not exist."""
