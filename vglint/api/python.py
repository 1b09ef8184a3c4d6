"""What rules may ask about Python code."""

from vglint.languages.python.outline import base_names
from vglint.languages.python.programs import imported_packages
from vglint.languages.python.roles import belongs_to_a_command, top_package

__all__ = [
    "base_names",
    "belongs_to_a_command",
    "imported_packages",
    "top_package",
]
