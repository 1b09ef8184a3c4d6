"""What a command line would run and write. Nothing is run, and nothing is judged."""
