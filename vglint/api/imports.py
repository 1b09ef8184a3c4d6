"""What a file's imports resolve to."""

from vglint.model.resolution import Absence, Import, Loading, Reason

__all__ = ["Absence", "Import", "Loading", "Reason"]
