"""One project kept alive. Every way in asks it."""
