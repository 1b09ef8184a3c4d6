"""The package that a file belongs to, and which other files it can use."""

from vglint.languages.homes import Home, build_conditions, depends_on, home_of, may_import

__all__ = ["Home", "build_conditions", "depends_on", "home_of", "may_import"]
