"""The code around an import or a use: when it runs, and whether it allows for failure."""

import re
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.resolution import Loading
from vglint.syntax.source import Source

_TYPE_CHECKING = re.compile(r"(?<!not )\b(?:\w+\.)?(?:\w*TYPE_CHECKING|MYPY)\b|^(?:False|0)$")
_NOT_TYPE_CHECKING = re.compile(r"not (?:\w+\.)?\w*TYPE_CHECKING$")
# Conditions on the interpreter, the platform, or what is installed.
_PROBE = re.compile(
    r"(?i:version|platform|available|installed|\b_?(?:is_?)?(?:py(?:thon)?_?\d|pypy|jython|win|mac))"
    r"|\b(?:_?(?:HAS|HAVE|USE|WITH)_|os\.name|sys\.(?:modules|implementation))"
    r"|hasattr|getattr|find_spec|_V\d|_(?:GE|GT|LT|LE)_|_PLUS\b"
)
_FLAG = re.compile(r"(?:not )?(?!DEBUG|MYPY|\w*TYPE_CHECKING)_?[A-Z][A-Z\d]*_[A-Z\d_]+$")
_EXPECTS = re.compile(r"suppress|[rR]aises|[iI]mport")
_BRANCHING = ("if_statement", "elif_clause", "conditional_expression", "boolean_operator")
_BROAD = frozenset({"", "Exception", "BaseException"})


class Surroundings(NamedTuple):
    loading: Loading
    is_probed: bool
    """It runs only on some interpreters or installations."""
    caught: frozenset[str]
    """The words in the handlers around it; an empty one for a bare `except`."""

    @property
    def catches_all(self) -> bool:
        return not self.caught.isdisjoint(_BROAD)

    @property
    def expects_failed_import(self) -> bool:
        return self.is_probed or any(map(_is_about_imports, self.caught))


UNCONDITIONAL = Surroundings(Loading.EAGER, False, frozenset())


def surroundings(source: Source, node: Node) -> Surroundings:
    is_lazy = is_erased = is_probed = False
    caught: set[str] = set()
    for outer, inner in pairwise(_path_to(source, node)):
        kind = outer.type
        if kind in ("function_definition", "lambda"):
            is_lazy = True
        elif kind == "try_statement":
            caught |= _caught(source, outer, inner)
        elif kind == "with_statement":
            managers = source.text(outer.named_child(0))
            caught.update(re.findall(r"\w+", managers) if _EXPECTS.search(managers) else ())
        elif kind in _BRANCHING:
            condition = _condition(source, outer)
            is_probed = is_probed or bool(_PROBE.search(condition))
            # A constant that decides an import was nearly always set by such a probe.
            is_probed = is_probed or ("import" in node.type and bool(_FLAG.match(condition)))
            if inner.type == "block":
                is_erased = is_erased or bool(_TYPE_CHECKING.search(condition))
                is_lazy = is_lazy or "__main__" in condition
            elif inner.type == "else_clause":
                is_erased = is_erased or bool(_NOT_TYPE_CHECKING.match(condition))
    loading = Loading.ERASED if is_erased else Loading.LAZY if is_lazy else Loading.EAGER
    return Surroundings(loading, is_probed, frozenset(caught))


def _is_about_imports(word: str) -> bool:
    return word in ("ImportError", "ModuleNotFoundError") or (
        "import" in word.lower() and word.islower()
    )


def _path_to(source: Source, node: Node) -> list[Node]:
    path = [source.root]
    while path[-1] != node and (child := path[-1].child_with_descendant(node)):
        path.append(child)
    return path


def _condition(source: Source, node: Node) -> str:
    if node.type == "conditional_expression":
        return source.text(node.named_child(1))
    return source.field(node, "left" if node.type == "boolean_operator" else "condition")


def _caught(source: Source, statement: Node, part: Node) -> set[str]:
    """A fallback or an `else` depends on the attempt, unless the handler is for anything at all."""
    words: set[str] = set()
    for clause in statement.named_children:
        if clause.type == "except_clause":
            kinds = " ".join(map(source.text, clause.children_by_field_name("value")))
            words.update(re.findall(r"\w+", kinds.partition(" as ")[0]) or [""])
            if source.within(clause, "import_statement", "import_from_statement"):
                words.update(["ImportError"] if part.type == "block" else [])
    return words if part.type == "block" else words - _BROAD
