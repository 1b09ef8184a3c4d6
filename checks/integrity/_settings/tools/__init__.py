"""What each tool calls its settings, and which way is looser."""
