"""Comments that tell vglint, or another tool, to be quiet."""

from vglint.engine.suppression import IdleSuppression, idle_suppressions, suppressions_in
from vglint.model.outline import LAST_ROW, Suppression

__all__ = ["LAST_ROW", "IdleSuppression", "Suppression", "idle_suppressions", "suppressions_in"]
