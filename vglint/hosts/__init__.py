"""The agent hosts: their wire formats, and their settings."""
