"""How a language brings in a name that a file uses without binding it."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from vglint.index.index import SourceFile
from vglint.model.fixes import TextEdit
from vglint.syntax.source import Source


class Offer(NamedTuple):
    statement: str
    is_module: bool = False
    is_variable: bool = False
    """Such a name may as well be a local one that was lost."""


class Importing(NamedTuple):
    offers: Callable[[SourceFile, str], list[Offer]]
    """Each import that may be meant by a name, the likeliest first."""
    kinds: tuple[str, ...]
    """Of the nodes that import."""
    opens_a_file: Callable[[Source, Node], bool]
    """Whether a top-level node must stay above all imports."""
    spell: Callable[[Source, str], str] = lambda source, statement: statement
    """A statement in the file's own style."""
    join: Callable[[Source, Node, str], TextEdit | None] = lambda source, last, statement: None
    """Puts a statement into the file's last import, where that is the custom."""
    statement_for: Callable[[SourceFile, SourceFile, str, str], str] = lambda *_: ""
    """Imports into the first file what the second defines, by a name and under an alias."""
    export_of: Callable[[Source, str], str] = lambda source, name: ""
    """Passes on an imported name, where that takes a statement."""

    def is_preamble(self, source: Source, node: Node) -> bool:
        return node.type in self.kinds or self.opens_a_file(source, node)
