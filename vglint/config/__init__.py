"""Project settings: reading, validation and precedence."""
