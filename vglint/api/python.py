"""What rules may ask about Python code."""

from vglint.languages.python.outline import base_names
from vglint.languages.python.programs import imported_packages
from vglint.languages.python.resolution.imports import importers
from vglint.languages.python.resolution.layout import import_name
from vglint.languages.python.resolution.shadowing import shadowed_module
from vglint.languages.python.roles import belongs_to_a_command, top_package

__all__ = [
    "base_names",
    "belongs_to_a_command",
    "import_name",
    "imported_packages",
    "importers",
    "shadowed_module",
    "top_package",
]
