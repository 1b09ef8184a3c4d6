"""What rules may ask about Rust."""

from vglint.languages.rust.cargo import Package, TargetKind, packages_around
from vglint.languages.rust.macros import is_quoted, with_macros_as_code
from vglint.languages.rust.masking import code_only
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.resolution.origins import origins, spelt_out
from vglint.languages.rust.tokens import before, group_at, leaf_at

__all__ = [
    "Package",
    "TargetKind",
    "before",
    "code_only",
    "group_at",
    "is_quoted",
    "leaf_at",
    "matches_outside_tests",
    "origins",
    "packages_around",
    "spelt_out",
    "with_macros_as_code",
]
