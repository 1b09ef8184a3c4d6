"""Mistakes particular to Rust."""
