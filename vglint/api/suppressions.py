"""Comments that tell vglint, or another tool, to be quiet."""

from vglint.engine.suppression import IdleSuppression, idle_suppressions

__all__ = ["IdleSuppression", "idle_suppressions"]
