"""What an agent should know before it changes some files."""
