"""What goroutines run, and what can keep them from ending."""
