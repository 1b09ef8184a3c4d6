"""TypeScript and JavaScript on the semantic layer."""
