"""How Python's modules find each other. It is slow to load, so import it where it is used."""

from vglint.languages.python.resolution.imports import importers
from vglint.languages.python.resolution.layout import import_name
from vglint.languages.python.resolution.shadowing import shadowed_module

__all__ = ["import_name", "importers", "shadowed_module"]
