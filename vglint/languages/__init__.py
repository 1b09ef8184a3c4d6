"""From bytes to trees, and from trees to facts that no longer depend on a grammar."""
