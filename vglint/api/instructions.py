"""The files that hold an agent's standing instructions."""

from vglint.model.instructions import unmanaged_lines

__all__ = ["unmanaged_lines"]
