"""Error handlers that do nothing: one module a grammar, behind `Handler`."""
