"""TypeScript and JavaScript, which share one vocabulary of nodes."""
