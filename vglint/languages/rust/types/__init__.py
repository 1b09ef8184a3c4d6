"""Rust on the semantic layer."""
