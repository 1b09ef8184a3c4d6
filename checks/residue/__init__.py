"""What was left behind to get something working."""
