"""Python for the semantic layer: scopes, terms, declarations, and the rules of lookup."""
