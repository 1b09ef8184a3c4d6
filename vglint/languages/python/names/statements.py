"""A file's import statements, and the dotted names that start at what they bind."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.guards import UNCONDITIONAL, surroundings
from vglint.model.memo import once
from vglint.model.resolution import Loading
from vglint.model.span import Span
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_LONGEST_CHAIN = 200
_CHAIN = re.compile(r"\w+(?:\.\w+)+")
_NAME_AND_ALIAS = re.compile(r"([\w*]+)(?:[\s\\]+as[\s\\]+(\w+))?")
_COMMENT = re.compile("#.*")


class Start(NamedTuple):
    """What an imported name stands for: a module, and the attributes then taken from it."""

    module: str
    taken: tuple[str, ...]


class Statement(Struct, frozen=True, array_like=True, gc=False):
    """One module of an `import`, or a whole `from ... import`."""

    module: str
    """With its leading dots."""
    names: tuple[str, ...]
    """What is taken from it; none for a plain `import`."""
    bound: tuple[str, ...]
    span: Span
    loading: Loading
    is_optional: bool
    is_aliased: bool = False
    is_only_caught: bool = False
    """Only a catch-all makes it optional. That is no guard for the project's own modules."""

    def starts(self) -> Iterator[tuple[str, Start]]:
        """Each name that it binds."""
        if not self.names:
            yield self.bound[0], Start(self.module if self.is_aliased else self.bound[0], ())
        for name, bound in zip(self.names, self.bound, strict=False):
            yield bound, Start(self.module, (name,))

    def may_fail(self, is_ours: bool) -> bool:
        """Whether the code is written to do without it."""
        return self.is_optional and not (is_ours and self.is_only_caught)

    def origins(self) -> list[tuple[str, str]]:
        """The same, with dotted names."""
        if not self.names:
            return [(self.bound[0], self.module if self.is_aliased else self.bound[0])]
        prefix = dotted(self.module, "")
        return [(bound, prefix + name) for name, bound in zip(self.names, self.bound, strict=True)]


class Imported(Struct, frozen=True, array_like=True):
    statements: list[Statement]
    chains: list[str]
    """Such as `os.path.join`, wherever `os` is imported in the file. It may be shadowed."""


def dotted(module: str, name: str) -> str:
    return f"{module}{name}" if module.endswith(".") else f"{module}.{name}"


@fact(PYTHON)
def imported(source: Source) -> Imported:
    statements = [statement for _, statement in import_nodes(source)]
    roots = {name.encode() for statement in statements for name in statement.bound}
    data = source.data
    ranges = (node.byte_range for node in source.nodes("attribute")) if roots else ()
    texts = {data[start:end] for start, end in ranges if end - start < _LONGEST_CHAIN}
    chains = (text.decode() for text in texts if text.partition(b".")[0] in roots)
    return Imported(statements, sorted(filter(_CHAIN.fullmatch, chains)))


@once
def import_nodes(source: Source) -> list[tuple[Node, Statement]]:
    nodes = source.nodes("import_statement", "import_from_statement", "future_import_statement")
    return [(node, one) for node in nodes if not node.has_error for one in _read(source, node)]


def _read(source: Source, node: Node) -> Iterator[Statement]:
    around = surroundings(source, node) if node.start_point[1] else UNCONDITIONAL
    loading = around.loading
    if source.dialect == "pyi":
        loading = Loading.ERASED
    elif loading is Loading.EAGER and source.data.startswith(b"lazy", node.start_byte):
        loading = Loading.LAZY
    is_expected = around is not UNCONDITIONAL and around.expects_failed_import
    is_only_caught = around.catches_all and not is_expected
    when = loading, is_expected or is_only_caught
    if node.type == "import_statement":
        for entry in node.children_by_field_name("name"):
            path = entry.child_by_field_name("name") or entry
            module, alias = _squeezed(source, path), source.field(entry, "alias")
            bound = (alias or module.partition(".")[0],)
            yield Statement(
                module, (), bound, source.span(path), *when, bool(alias), is_only_caught
            )
    elif (name := node.child(1)) and (keyword := node.child(2)):
        listed = source.data[keyword.end_byte : node.end_byte].decode()
        pairs = _NAME_AND_ALIAS.findall(_COMMENT.sub("", listed) if "#" in listed else listed)
        pairs = [pair for pair in pairs if pair[0] != "import"]
        names = tuple([taken for taken, _ in pairs])
        aliases = tuple([alias or taken for taken, alias in pairs])
        name = node.child_by_field_name("module_name") or name
        if names:
            module = _squeezed(source, name)
            yield Statement(module, names, aliases, source.span(name), *when, False, is_only_caught)


def _squeezed(source: Source, node: Node) -> str:
    return "".join(source.text(node).replace("\\", "").split())
