"""The record of what the guard did, and the state of each session."""
