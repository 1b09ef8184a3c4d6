"""Code that refers to, or stands in for, something that does not exist."""
