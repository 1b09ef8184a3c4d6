"""One module a command: parse the arguments, call the engine, print."""
