"""Definitions whose users may be out of sight: a framework, a base class or another project."""

import re

from vglint.api import GO, PYTHON, RUST, Definition, Kind, Node, Source, SourceFile
from vglint.index.mentions import text_of
from vglint.languages.typescript.packages import nearest_package
from vglint.model.paths import FOLDER_MODULES
from vglint.model.words import word_set
from vglint.semantic.callees import Trait, has_trait
from vglint.semantic.language import source_of
from vglint.semantic.members import listings
from vglint.syntax import code, kinds, reasons

from ..rust._crates import is_application

_MARKS = ("decorator", "attribute_item")
# These change how a thing is called or built, and do not hand it to anyone.
_INERT_MARKS = word_set(
    "staticmethod classmethod property cached_property cache lru_cache dataclass contextmanager"
    " asynccontextmanager inline must_use doc derive instrument allow"
)
_BASE_LISTS = ("argument_list", "class_heritage")


def is_called_from_outside(file: SourceFile, definition: Definition) -> bool:
    source = source_of(file)
    row, column = definition.span.row - 1, definition.span.column - 1
    name = source.root.descendant_for_point_range((row, column), (row, column + 1))
    node = name.parent if name else None
    if node is None or has_trait(definition.name, Trait.IMPLICIT) or _is_marked(source, node):
        return True
    if definition.kind is Kind.CLASS:
        return bool(_bases(source, node))  # A base class may keep a register of its subclasses.
    owner = code.around(source, node, kinds.TYPES) if definition.parent else None
    if owner is None:
        return False
    if owner.type == "trait_item" or owner.child_by_field_name("trait"):
        return True
    if file.language == RUST:
        return _is_marked(source, owner)
    return any(_may_call(file, base, definition) for base in _bases(source, owner))


def _is_marked(source: Source, node: Node) -> bool:
    marks = [one for one in node.children if one.type in _MARKS]
    before = node.prev_named_sibling
    while before and (before.type in _MARKS or before.is_extra):
        marks += [before] * (not before.is_extra)
        before = before.prev_named_sibling
    names = (re.split(r"[(\]=]", source.text(one))[0] for one in marks)
    line = source.lines[node.start_point.row]
    return (
        any(re.findall(r"\w+", f"_ {name}")[-1] not in _INERT_MARKS for name in names)
        or bool(re.search(r"\bexport default\b|\boverride\b|\bextern\b|\bdeclare\b", line))
        or any(
            source.text(one).startswith(("//export", "//go:"))
            for one in reasons.above(source, node)
        )
    )


def _bases(source: Source, owner: Node) -> list[str]:
    listed = " ".join(source.text(one) for one in owner.children if one.type in _BASE_LISTS)
    names = re.findall(r"[\w.]+", re.sub(r"\[.*\]|<.*>", "", listed))
    return [name for name in names if name not in ("extends", "implements", "object", "ABC")]


def _may_call(file: SourceFile, base: str, method: Definition) -> bool:
    """The project's own class would name the method. A library's may build its name."""
    found = next(listings(file.index, base), None)
    if found and found.path:
        return not found.is_complete
    if method.exported:
        return True
    return file.language == PYTHON and (
        found is None or any(listings(file.index, f"{base}.{method.name}"))
    )


def may_be_published(file: SourceFile, definition: Definition) -> bool:
    """Whether another project can name it, as far as its package shows."""
    if not definition.exported:
        return False
    if file.language == GO:
        is_program = "\npackage main" in f"\n{text_of(file)}"
        return not is_program and "internal" not in file.folder.split("/")
    if file.language == RUST:
        is_for_the_crate = "pub(" in file.lines[definition.span.row - 1]
        return not is_for_the_crate and not is_application(file)
    if file.language == PYTHON:
        manifests = ("pyproject.toml", "setup.cfg", "setup.py")
        return "/_" not in f"/{file.path}".replace("/__init__", "") and any(
            re.search(r"build-system|setup\(|\[metadata\]", file.index.read(path) or "")
            for name in manifests
            for path in file.index.above(file.folder, name)
        )
    package = nearest_package(file.index, file.folder)
    if package is None or package.fields.keys().isdisjoint(("main", "exports", "module", "types")):
        return False
    stem = file.name.partition(".")[0]
    entries = str([package.fields.get(one) for one in ("main", "exports", "module")])
    return bool(
        definition.parent
        or stem in FOLDER_MODULES
        or re.search(rf"\*|\b{re.escape(stem)}\b", entries)
        or _is_passed_on(file, stem, definition.name)
    )


def _is_passed_on(file: SourceFile, stem: str, name: str) -> bool:
    star = re.compile(
        rf"export (?:type )?(?:\* .*/{re.escape(stem)}|{{[^}}]*\b{re.escape(name)})\b"
    )
    return any(
        stem in text_of(one) and star.search(text_of(one))
        for one in file.index.own_files
        if one.language == file.language and one is not file
    )
