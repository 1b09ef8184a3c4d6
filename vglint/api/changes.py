"""Rules that judge the difference between two snapshots."""

from vglint.engine.rule import change_rule
from vglint.index.change import Change, FileChange

__all__ = ["Change", "FileChange", "change_rule"]
