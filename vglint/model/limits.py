"""The limits that a hook keeps to. Each leaves room for the one above it."""

CHECK_SECONDS = 20
"""For all the checks of one event."""
REPLY_SECONDS = 25
"""For the resident process to answer."""
HOST_SECONDS = 60
"""The time-out in a host's settings."""
MAX_EVENT_BYTES = 16 * 2**20
