"""The processes that stay up: the resident guard and the app-server proxy."""
