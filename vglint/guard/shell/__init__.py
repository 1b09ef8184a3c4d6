"""Reading a shell command as data, and judging what it would do. Nothing here runs one."""
