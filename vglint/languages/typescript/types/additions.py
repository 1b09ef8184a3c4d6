"""Members and globals that come from elsewhere than the declaration of their owner."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from vglint.index.environment import Environment
from vglint.index.index import Index, SourceFile
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.installed import installed_package
from vglint.languages.typescript.resolution.mocks import mocks
from vglint.languages.typescript.resolution.probing import DECLARATIONS
from vglint.languages.typescript.resolution.subpaths import split_package
from vglint.languages.typescript.resolution.syntax import key_of, name_in, parts
from vglint.languages.typescript.scopes import CLASSES, GLOBAL_OBJECTS, NAMESPACES, bindings
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.namespaces import FileNames, Library
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.semantic.values import Value
from vglint.syntax.dialects import COMPONENTS, TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

ANYTHING = "*"
_MOST_ENTRIES = 3000
_DIRECTIVE = re.compile(r"/\*\s*globals?\s([^*]*)")
_REFERENCE = re.compile(r"""///\s*<reference\s+(types|path)\s*=\s*["']([\w@./-]+)""")
_DEFINERS = ("Object.assign", "Object.defineProperty", "Object.defineProperties")
_STUBS = ("vi.stubGlobal",)
# Packages that add to the language's own types when they are loaded.
_EXTENDERS = {
    "String": ("colors", "@colors/colors", "sugar", "ember-source"),
    "Array": ("sugar", "ember-source"),
    "Object": ("sugar",),
    "Date": ("sugar", "datejs", "date-utils"),
}
# These give every value one member, `should`.
_ADD_SHOULD = ("chai", "should")


class Additions(Struct, array_like=True):
    is_module: bool = False
    """Otherwise it is a script, whose declarations are global."""
    globals: set[str] = set()
    merged: dict[str, set[str]] = {}
    """The members that it adds to each interface or namespace of another file."""
    assigned: set[str] = set()
    """The members that JavaScript gives to any object."""
    opened: set[str] = set()
    """The classes that JavaScript hands to code which could add anything."""
    references: list[tuple[str, str]] = []
    """Those of `/// <reference … />`: the attribute, and its value."""


@fact(TYPESCRIPT, is_deferred=True)
def additions(source: Source) -> Additions:
    has_statement = any(one.type.endswith("port_statement") for one in source.root.children)
    is_common_js = source.has(b"require(", b"module.exports", b"exports.")
    found = Additions(
        has_statement or bool(source.embedded) or (is_common_js and source.dialect == "js")
    )
    if not found.is_module or source.has(b"declare "):
        _add_ambient(source, found)
    if source.dialect == "js" or source.has(b"global", b"window", b"defaultProps"):
        _add_assigned(source, found)
    if source.dialect == "js":
        _add_classes(source, found)
    if source.has(b"<reference"):
        found.references += _REFERENCE.findall(source.content)
    if source.has(b"as namespace "):
        found.globals.update(re.findall(r"export as namespace (\w+)", source.content))
    return found


def _add_ambient(source: Source, found: Additions) -> None:
    scopes = bindings(source)
    for space in (scopes.values, scopes.types):
        for name, bound in space.bindings.items():
            for *_, (node, scope, _) in bound:
                around = scope and source.enclosing(scope, "ambient_declaration", *NAMESPACES)
                if (around and around.type == "ambient_declaration") or not (
                    scope or found.is_module
                ):
                    found.globals.add(name)
                is_shared = not found.is_module or source.enclosing(node, "ambient_declaration")
                if is_shared and node.type in (
                    "interface_declaration",
                    "function_signature",
                    *NAMESPACES,
                ):
                    found.merged.setdefault(name, set()).update(_merged_names(source, node))


def _merged_names(source: Source, node: Node) -> Iterator[str]:
    if node.type != "interface_declaration" or any(
        one.type == "extends_type_clause" for one in node.children
    ):
        yield ANYTHING
    for member in parts(node.child_by_field_name("body")):
        key = key_of(member)
        yield name_in(source, key) if key else ANYTHING


def _add_assigned(source: Source, found: Additions) -> None:
    for node in source.nodes("assignment_expression", "augmented_assignment_expression"):
        target = node.child(0) or node
        if target.type == "identifier" and not found.is_module:
            found.globals.add(source.text(target))
        elif target.type in ("member_expression", "subscript_expression"):
            key = target.child_by_field_name("property") or target.child_by_field_name("index")
            _add_to(source, found, target.child(0) or target, key)
    for call in source.nodes("call_expression") if source.has(b"Object.", b"stubGlobal") else ():
        name, given = source.text(call.child(0)), parts(call.children[-1])
        if name in _STUBS and given:
            found.globals.add(name_in(source, given[0]))
        for one in given[1 : 2 if name == _DEFINERS[1] else None] if name in _DEFINERS else ():
            for key in map(key_of, parts(one)) if one.type == "object" else [one]:
                _add_to(source, found, given[0], key)
    for comment in source.comments if source.has(b"global") else ():
        if directive := _DIRECTIVE.match(source.text(comment)):
            found.globals.update(re.findall(r"[\w$]+", directive[1]))


def _add_to(source: Source, found: Additions, owner: Node, key: Node | None) -> None:
    is_named = key is not None and (key.type == "string" or "property" in key.type)
    name = name_in(source, key) if is_named else ""
    whole = source.text(owner)
    if not name.replace("$", "_").isidentifier():
        found.opened.add(_class_meant(source, owner))
    elif source.word_at(owner.start_byte + whole.startswith("(")) in GLOBAL_OBJECTS:
        found.globals.add(name)
    if name.replace("$", "_").isidentifier():
        found.assigned.add(name)


def _class_meant(source: Source, node: Node) -> str:
    """By `this`, by `Name.prototype` or by `Name`."""
    if node.type == "this":
        return source.field(source.enclosing(node, *CLASSES) or node, "name")
    name = source.text(node).removesuffix(".prototype")
    return name if name.isidentifier() and name[0].isupper() else ""


def _add_classes(source: Source, found: Additions) -> None:
    """A base may call what only its subclasses have."""
    for heritage in source.nodes("class_heritage"):
        members = parts(heritage.next_named_sibling)
        found.assigned.update(source.field(one, "name") for one in members if key_of(one))
    for listing in source.nodes("arguments"):
        first = listing.children[1] if listing.child_count > 1 else listing
        is_bound = source.data.endswith(b".bind", 0, listing.start_byte)
        if first.type in ("this", "member_expression", "identifier") and not is_bound:
            found.opened.add(_class_meant(source, first))


@once
def of_project(index: Index) -> Additions:
    total = Additions(merged=defaultdict(set))
    for file in index.files.values():
        if file.language == TYPESCRIPT and (file.dialect == "d.ts" or not file.is_vendored):
            one = file.fact(additions)
            total.globals |= one.globals
            total.assigned |= one.assigned
            total.opened |= one.opened
            for name, members in one.merged.items():
                total.merged[name] |= members
    total.opened.discard("")
    return total


def may_gain(file: SourceFile, owners: list[Value], name: str) -> bool:
    is_untyped = file.dialect in ("js", *COMPONENTS) or any(
        keys.UNTYPED in one.declaration.marks for one in owners
    )
    added, names = of_project(file.index), {one.declaration.name for one in owners}
    if is_untyped and (name in added.assigned or names & added.opened or file.fact(mocks)):
        return True
    # The scripts of a page share their prototypes with libraries that are not in the project.
    is_in_page = file.dialect == "js" and not file.fact(additions).is_module
    is_vague = file.dialect == "js" and owners[0].declaration.name in ("Function", "Object")
    if (is_in_page or is_vague) and isinstance(owners[0].namespace, Library):
        return True
    declared = {
        one for package in packages_above(file.index, file.folder) for one in package.dependencies
    }
    is_extended = any(declared.intersection(_EXTENDERS.get(one, ())) for one in names)
    is_extended |= name == "should" and not declared.isdisjoint(_ADD_SHOULD)
    return is_extended or is_merged_in(file, owners, name)


def is_merged_in(file: SourceFile, owners: list[Value], name: str) -> bool:
    """Whether the project or a plugin declares a member on one of these types."""
    for owner in owners:
        own, place = owner.declaration.name, owner.namespace
        sets = [of_project(file.index).merged.get(own, set())]
        if own and isinstance(place, FileNames) and not place.is_own:
            package = split_package(place.file.path.rpartition("node_modules/")[2])[0]
            sets += _by_plugins(file, package.removeprefix("@types/"), own)
        if any(name in one or ANYTHING in one for one in sets):
            return True
    return False


def _by_plugins(file: SourceFile, package: str, interface: str) -> Iterator[set[str]]:
    """A package that adds to another one names it in its manifest."""
    environment = file.index.environment
    declared = {
        one for above in packages_above(file.index, file.folder) for one in above.dependencies
    }
    for name in sorted(declared | {package}):
        plugin = installed_package(environment, file.folder, name)
        related = {package, f"@types/{package}"}
        if plugin and not related.isdisjoint((name, *plugin.dependencies)):
            for merged in _merged_below(environment, plugin.folder):
                yield merged.get(interface, set()) | merged.get(ANYTHING, set())


@once
def _merged_below(environment: Environment, folder: str) -> list[dict[str, set[str]]]:
    pending, found = [folder], []
    for path in pending:
        if len(pending) > _MOST_ENTRIES:
            return [{ANYTHING: {ANYTHING}}]
        if not path.endswith(DECLARATIONS):
            names = (one for one in environment.children(path) if one != "node_modules")
            pending += (
                join(path, one) for one in names if "." not in one or one.endswith(DECLARATIONS)
            )
        elif "declare module" in (environment.read(path) or "") and (one := environment.file(path)):
            found.append((one.known(additions) or Additions()).merged)
    return found
