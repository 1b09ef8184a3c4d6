"""Code that runs only under a test runner, or only as a program."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.memo import once
from vglint.model.outline import Kind, Region
from vglint.model.roles import Role
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.outline import definitions
from vglint.syntax.source import Source

_GUARD_WORDS = re.compile(rb"import\.meta\.(?:vitest|main|url|filename)|\.main\b|module\.parent")
_UNDER_TEST = re.compile(r"(?<![!\w])import\.meta\.vitest\b(?!={2,3}(?:undefined|null))")
_AS_PROGRAM = re.compile(
    r"require\.main={2,3}module|module={2,3}require\.main|(?<!!)!module\.parent"
    r"|(?<![!\w])import\.meta\.main\b(?!={2,3}false)"
)
_ARGUMENTS = (b"process.argv", b"Deno.args", b"Bun.argv")


def regions(source: Source) -> Iterator[Region]:
    called: set[str] = set()
    for role, block in _guarded(source):
        span = source.span(block)
        yield Region(role, span.row, span.end_row)
        if role is Role.CLI:
            called.update(map(source.text, source.within(block, "identifier")))
    if not called:
        return
    # `if (require.main === module) main()` makes `main` the program.
    for one in definitions(source):
        is_entry = one.name == "main" or not one.exported
        if one.kind is Kind.FUNCTION and one.qualified_name in called and is_entry:
            yield Region(Role.CLI, one.first_row, one.last_row)


@fact(TYPESCRIPT)
def is_program(source: Source) -> bool:
    """Whether the whole file is a command: it has a shebang, or reads its arguments."""
    if source.data.startswith(b"#!"):
        return True
    offsets = [at for word in _ARGUMENTS if (at := source.data.rfind(word)) >= 0]
    if not offsets or any(role is Role.CLI for role, _ in _guarded(source)):
        return False
    leaves = (source.root.descendant_for_byte_range(at, at + 1) for at in offsets)
    return any(leaf and leaf.type not in ("comment", "string_fragment") for leaf in leaves)


@once
def _guarded(source: Source) -> list[tuple[Role, Node]]:
    if not source.has(b"import.meta.", b"require.main", b"le.parent"):
        return []
    found = (
        source.node_at(at.start(), "if_statement") for at in _GUARD_WORDS.finditer(source.data)
    )
    return [
        (role, block)
        for statement in dict.fromkeys(filter(None, found))
        if (role := _role_of("".join(source.field(statement, "condition").split())))
        and (block := statement.child_by_field_name("consequence"))
    ]


def _role_of(condition: str) -> Role:
    if _UNDER_TEST.search(condition):
        return Role.TEST
    compares_own_path = "process.argv[1]" in condition and "!=" not in condition
    return Role.CLI if compares_own_path or _AS_PROGRAM.search(condition) else Role.NONE
