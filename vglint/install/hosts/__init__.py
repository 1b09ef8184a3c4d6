"""The settings that make a host call the guard. Nothing here writes a file."""
