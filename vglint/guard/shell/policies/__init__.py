"""One module a family. Each has its `Policy` values, and `judge(command, site)`."""
