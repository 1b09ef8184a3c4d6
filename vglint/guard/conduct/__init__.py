"""How an agent works, rather than what it writes: a module a check."""
