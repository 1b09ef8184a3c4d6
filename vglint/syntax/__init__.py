"""One file's text and tree, and the facts that they decide."""
