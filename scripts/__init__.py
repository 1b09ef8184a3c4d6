"""Programs that regenerate the data that vglint ships."""
