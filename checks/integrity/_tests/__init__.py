"""A model of tests: `model` has its terms, and `readers` finds the module for a language."""
