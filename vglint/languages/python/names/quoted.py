"""The modules that a file names in strings, for a framework or `importlib` to load."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.python.names.guards import surroundings
from vglint.languages.python.names.statements import Statement
from vglint.model.resolution import Loading
from vglint.syntax import code
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_OF_MODULES = ("pytest_plugins", "ROOT_URLCONF")
_OF_MODULES_OR_CLASSES = ("INSTALLED_APPS",)
_OF_MEMBERS = ("MIDDLEWARE", "AUTHENTICATION_BACKENDS")
_SETTINGS = (*_OF_MODULES, *_OF_MODULES_OR_CLASSES, *_OF_MEMBERS)
_DOTTED = re.compile(r"""["']([A-Za-z_]\w*(?:\.\w+)*)["']""")


@fact(PYTHON)
def quoted_modules(source: Source) -> list[Statement]:
    if not source.has(b"import_module(", *(name.encode() for name in _SETTINGS)):
        return []
    found = []
    for literal, setting in _literals(source):
        if match := _DOTTED.fullmatch(source.text(literal)):
            owner, _, last = match[1].rpartition(".")
            is_member = setting in _OF_MEMBERS or (
                setting in _OF_MODULES_OR_CLASSES and last[0].isupper()
            )
            around = surroundings(source, literal)
            is_optional = around.expects_failed_import or around.catches_all
            module = owner if is_member and owner else match[1]
            found.append(
                Statement(module, (), (module,), source.span(literal), Loading.LAZY, is_optional)
            )
    return found


def _literals(source: Source) -> Iterator[tuple[Node, str]]:
    """A setting that depends on a condition may name what only some installations have."""
    for statement in code.statements(source.root):
        setting = source.field(statement, "left")
        value = statement.child_by_field_name("right")
        if setting in _SETTINGS and value:
            listed = code.code_in(value) if value.type in ("list", "tuple") else [value]
            yield from ((one, setting) for one in listed)
    for call in source.nodes("call") if source.has(b"importlib") else ():
        arguments = code.arguments(call)
        is_loader = code.callee(source, call) in ("import_module", "importlib.import_module")
        if is_loader and len(arguments) == 1:
            yield arguments[0], ""
