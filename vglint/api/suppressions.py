"""Comments that tell vglint, or another tool, to be quiet."""

from vglint.engine.suppression import suppressions_in
from vglint.model.outline import Suppression

__all__ = ["Suppression", "suppressions_in"]
