"""What imports and names resolve to. docs/resolution/typescript.md describes it."""
