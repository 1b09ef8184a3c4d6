"""Rules that judge the difference between two snapshots."""

from vglint.engine.rule import change_rule
from vglint.index.change import Change, FileChange
from vglint.model.jsonc import load_jsonc
from vglint.model.toml_text import load_toml

__all__ = ["Change", "FileChange", "change_rule", "load_jsonc", "load_toml"]
