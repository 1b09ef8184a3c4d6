"""Runs rules over an index and decides which findings stand."""
