"""Work around a scan: git hooks, builds, setting a project up, and CI."""
