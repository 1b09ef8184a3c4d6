"""What the top of a file says: its build constraint, package and imports."""

import re

from msgspec import Struct
from tree_sitter import Node

from vglint.model.span import Span
from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_CONSTRAINT = re.compile(rb"^//go:build[ \t]+(.*)", re.MULTILINE)
_OLD_CONSTRAINT = re.compile(rb"^// ?\+build[ \t]+(.*)", re.MULTILINE)
_WANTED = ("package_clause", "import_spec")
_TEST_HANDLE = re.compile(rb"testing\.(?:TB?|B|F|M)\b")


class Import(Struct, frozen=True, array_like=True, gc=False):
    path: str
    alias: str
    """The name before the path, if there is one: it may be `_` or `.`."""
    span: Span
    """The quoted path."""


class Header(Struct, frozen=True, array_like=True):
    package: str = ""
    constraint: str = ""
    """The expression after `//go:build`. Old `+build` lines are put in the same form."""
    imports: tuple[Import, ...] = ()
    takes_test_handle: bool = False
    """The code mentions `testing.T` or its like, which only a test can supply."""
    runs_generator: bool = False

    @property
    def required_tags(self) -> set[str]:
        """The build tags without which the file is left out."""
        if "||" in self.constraint:
            return set()
        return {tag.strip() for tag in self.constraint.split("&&")}


@fact(GO)
def header(source: Source) -> Header:
    nodes = _clauses_and_imports(source)
    clauses = [node for node in nodes if node.type == "package_clause"]
    if not clauses:
        return Header()
    imports = tuple(
        Import(source.text(path)[1:-1], source.field(spec, "name"), source.span(path))
        for spec in nodes
        if (path := spec.child_by_field_name("path"))
    )
    takes_test_handle = any(one.path == "testing" for one in imports) and any(
        source.node_at(match.start(), "qualified_type")
        for match in _TEST_HANDLE.finditer(source.data)
    )
    package = source.text(clauses[0].named_children[-1]) if clauses[0].named_child_count else ""
    preamble = source.data[: clauses[0].start_byte]
    runs_generator = source.has(b"//go:generate")
    return Header(package, _constraint(preamble), imports, takes_test_handle, runs_generator)


def _clauses_and_imports(source: Source) -> list[Node]:
    """A sound file has them at its top level, so a dependency's tree need not be walked."""
    if source.root.has_error:
        return source.nodes(*_WANTED)
    found = []
    pending = source.root.named_children[::-1]
    while pending:
        node = pending.pop()
        if (kind := node.type) in _WANTED:
            found.append(node)
        elif kind in ("import_declaration", "import_spec_list"):
            pending += node.named_children[::-1]
    return found


def _constraint(preamble: bytes) -> str:
    if b"build" not in preamble:
        return ""
    if match := _CONSTRAINT.search(preamble):
        return match[1].decode().strip()
    lines = [
        " || ".join(line.decode().split()).replace(",", " && ")
        for line in _OLD_CONSTRAINT.findall(preamble)
    ]
    return " && ".join(f"({line})" if len(lines) > 1 and "||" in line else line for line in lines)
