"""Exactly where a file takes names from what it imports. Asked only if one looks absent."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.guards import surroundings
from vglint.languages.python.names.patches import patch_nodes
from vglint.languages.python.names.statements import Start, import_nodes
from vglint.languages.python.names.targets import bound_by
from vglint.model.memo import once
from vglint.model.span import Span
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_SCOPES = (
    *("function_definition", "class_definition", "lambda", "generator_expression"),
    *("list_comprehension", "set_comprehension", "dictionary_comprehension"),
)
_BINDING_FIELDS = {
    "left": ("assignment", "augmented_assignment", "for_statement", "for_in_clause"),
    "name": ("named_expression", "function_definition", "class_definition"),
}
_BINDING_NODES = ("parameters", "lambda_parameters", "as_pattern_target", "case_pattern")
_PROBED = r"""(?:has|get)attr\([^,()]*,\s*["'](\w+)["']|["'](\w+)["'] in (?:dir|vars)\("""


class Use(Struct, frozen=True, array_like=True):
    """The last step of `os.path.join`, or one name of a `from ... import`."""

    owner: Start
    written: str
    """The owner, as the file spells it."""
    name: str
    span: Span
    is_import: bool = False


@fact(PYTHON)
def unguarded_uses(source: Source) -> list[Use]:
    probed = {name for pair in re.findall(_PROBED, source.content) for name in pair}
    uses = [use for use in _attribute_uses(source) if use.name not in probed]
    for node, statement in import_nodes(source):
        if statement.names and not statement.is_optional:
            for entry in node.children_by_field_name("name"):
                name, module = entry.child_by_field_name("name") or entry, statement.module
                if source.text(name) not in probed:
                    uses.append(
                        Use(Start(module, ()), module, source.text(name), source.span(name), True)
                    )
    return sorted(uses, key=lambda use: use.span)


@fact(PYTHON)
def unshadowed_patches(source: Source) -> list[Span]:
    """Those whose target is an object that was certainly imported."""
    return [patch.span for node, patch in patch_nodes(source) if _start_of(source, node)]


def _attribute_uses(source: Source) -> Iterator[Use]:
    roots = {name for _, statement in import_nodes(source) for name in statement.bound}
    for node in source.nodes("attribute"):
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("attribute")
        if owner is None or name is None or node.has_error:
            continue
        written = source.text(owner) if owner.end_byte - owner.start_byte < 200 else ""
        is_imported = written.partition(".")[0] in roots
        if is_imported and (origin := _start_of(source, owner)) and not _is_guarded(source, node):
            yield Use(origin, written, source.text(name), source.span(name))


def _is_guarded(source: Source, node: Node) -> bool:
    around = surroundings(source, node)
    # A broad handler around a call is for what the call raises, and would hide an invented name.
    is_called = source.data.startswith(b"(", node.end_byte)
    is_expected = "AttributeError" in around.caught or (around.catches_all and not is_called)
    return around.is_probed or is_expected


def _start_of(source: Source, node: Node) -> Start | None:
    """What a dotted name stands for, if it certainly starts at an import."""
    root, *rest = source.text(node).split(".")
    if not all(part.isidentifier() for part in rest):
        return None
    bindings = _bindings(source)
    scope = innermost = source.enclosing(node, *_SCOPES)
    while scope is not None:
        is_visible = scope == innermost or scope.type != "class_definition"
        if is_visible and (scope.id, root) in bindings:
            break
        scope = source.enclosing(scope, *_SCOPES)
    origin, *others = bindings.get((scope.id if scope else 0, root), {None})
    return Start(origin.module, (*origin.taken, *rest)) if origin and not others else None


@once
def _bindings(source: Source) -> dict[tuple[int, str], set[Start | None]]:
    """All that each imported name may stand for, by scope; the module's is 0."""
    bindings: dict[tuple[int, str], set[Start | None]] = defaultdict(set)

    def bind(at: Node, name: str, origin: Start | None) -> None:
        scope = source.enclosing(at, *_SCOPES)
        bindings[scope.id if scope else 0, name].add(origin)

    before_star: list[tuple[int, str]] = []
    for node, statement in import_nodes(source):
        if statement.names == ("*",):
            before_star = list(bindings)
        for name, origin in statement.starts():
            bind(node, name, origin)
    for key in before_star:
        bindings[key].add(None)
    names = {name for _, name in bindings}
    for at, target in _targets(source):
        for name in names.intersection(map(source.text, bound_by(target))):
            bind(at, name, None)
    for node in source.nodes("global_statement"):
        for name in map(source.text, node.named_children):
            bindings[0, name].add(None)
    return dict(bindings)


def _targets(source: Source) -> Iterator[tuple[Node, Node | None]]:
    for field, kinds in _BINDING_FIELDS.items():
        for node in source.nodes(*kinds):
            yield node, node.child_by_field_name(field)
    for node in source.nodes(*_BINDING_NODES):
        yield node, node
