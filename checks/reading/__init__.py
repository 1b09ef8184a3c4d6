"""Code that vglint could not read. These run whatever is selected, unless ignored by name."""
