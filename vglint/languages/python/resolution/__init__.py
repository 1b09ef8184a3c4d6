"""What imports and names refer to. See docs/resolution/python.md."""
