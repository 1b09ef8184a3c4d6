"""Finding unwritten functions: one module a grammar, and the judgement that they share."""
