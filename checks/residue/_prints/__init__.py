"""Finding prints and debugger traps, and telling leftovers from a program's output."""
