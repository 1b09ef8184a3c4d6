"""What manifests declare. They are read as text, and never run."""
