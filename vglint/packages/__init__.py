"""Third-party packages: which a project has locked or installed, and what its registry knows."""
