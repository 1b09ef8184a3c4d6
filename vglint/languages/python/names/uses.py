"""Exactly where a file takes names from what it imports. Asked only if one looks absent."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.python.names.guards import surroundings
from vglint.languages.python.names.patches import patch_nodes
from vglint.languages.python.names.statements import Start, import_nodes
from vglint.languages.python.types.scopes import scopes
from vglint.model.span import Span
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_PROBED = r"""(?:has|get|set)attr\([^,()]*,\s*["'](\w+)["']|["'](\w+)["'] in (?:dir|vars)\("""


class Use(Struct, frozen=True, array_like=True):
    """The last step of `os.path.join`, or one name of a `from ... import`."""

    owner: Start
    written: str
    """The owner, as the file spells it."""
    name: str
    span: Span
    is_import: bool = False
    is_only_caught: bool = False


@fact(PYTHON)
def unguarded_uses(source: Source) -> list[Use]:
    probed = {name for pair in re.findall(_PROBED, source.content) for name in pair}
    uses = [use for use in _attribute_uses(source) if use.name not in probed]
    for node, statement in import_nodes(source):
        if statement.names and not statement.may_fail(is_ours=True):
            for entry in node.children_by_field_name("name"):
                name, module = entry.child_by_field_name("name") or entry, statement.module
                if source.text(name) not in probed:
                    taken = source.text(name), source.span(name)
                    uses.append(
                        Use(Start(module, ()), module, *taken, True, statement.is_only_caught)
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
    file_scopes = scopes(source)
    variable = file_scopes.variable(root, node) or file_scopes.top.get(root)
    if variable is None or not all(part.isidentifier() for part in rest):
        return None
    origin, *others = {site.start for site in variable.sites} or {None}
    stars = (one.start_byte for one, statement in import_nodes(source) if statement.names == ("*",))
    if not origin or others or any(at > variable.sites[0].node.start_byte for at in stars):
        return None
    return Start(origin.module, (*origin.taken, *rest))
