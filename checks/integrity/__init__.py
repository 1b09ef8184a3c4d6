"""Tests and checks that can no longer fail."""
