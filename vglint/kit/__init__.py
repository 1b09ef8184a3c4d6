"""What agents are told: standing instructions, commands and agent prompts. It writes no file."""
