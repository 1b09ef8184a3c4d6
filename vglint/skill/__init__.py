"""Validating a skill's layout, and grading it by its trials."""
