"""The camelCase names that a file's author chose, as against those that others dictate."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import Node, Source, once
from vglint.languages.python.outline import base_names
from vglint.languages.python.programs import imported_packages
from vglint.model.words import word_set

from ._camel_case import camel_words, snake_case

# Code that is written against these takes on their style, and they call methods by name.
_CAMEL_LIBRARIES = word_set(
    "AppKit Foundation PyQt4 PyQt5 PyQt6 PySide2 PySide6 ROOT antlr4 direct fontTools java javax"
    " maya objc org panda3d py4j pyqtgraph pyspark qgis qtpy reportlab twisted vtk win32com wx"
    " xbmc xmlrpc zope"
)
_HOOKS = (
    r"(?:setUp|tearDown|asyncSetUp|asyncTearDown|assert[A-Z]|(?:start|stop)Test)\w*|runTest|maxDiff"
    r"|(?:start|end)(?:Element|Document|PrefixMapping)\w*|(?:set|getEffective)Level|isEnabledFor"
    r"|(?:add|remove)(?:Handler|Filter)|format(?:Time|Exception|Message)|setFormatter|getMessage"
    r"|add(?:Success|Error|Failure|Skip)|shouldRollover|doRollover"
)
_NEUTRAL_BASES = frozenset({"object", "ABC", "abc.ABC", "Generic", "typing.Generic", "Exception"})
_NEUTRAL_DECORATORS = (
    r"@(?:\w+\.)?(?:staticmethod|classmethod|property|setter|abstractmethod|\w*cache\w*"
    r"|\w*contextmanager|dataclass|final)\b"
)
_IMITATORS = ("Mixin", "MixIn", "Adapter", "Proxy", "Wrapper", "Shim", "Stub", "Compat")
_WIRE = (
    r"(?i)json|yaml|toml|xml|http|requests|boto|graphql|payload|response|serializ|schema|camel"
    r"|flask|django|fastapi|(?<![a-z])api(?![a-z])|client|socket|asdict"
)
_SCOPES = ("function_definition", "class_definition")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern")
_BINDERS = ("assignment", "for_statement", "for_in_clause")
_PARAMETERS = ("parameters", "typed_parameter", "default_parameter", "typed_default_parameter")


class Chosen(NamedTuple):
    node: Node
    name: str
    what: str
    bases: tuple[str, ...] = ()
    """Classes from other files that might dictate the name."""


class _Ancestry(NamedTuple):
    local: list[Node]
    outside: tuple[str, ...]


@once
def chosen_names(source: Source) -> list[Chosen]:
    """Each name once a scope, where it is first bound."""
    words = [word for word in camel_words(source) if _may_bind(source.data, *word)]
    if not words or imported_packages(source) & _CAMEL_LIBRARIES:
        return []
    found: dict[tuple[str, bool, Node | None], Chosen] = {}
    for start, name in words:
        node = source.root.named_descendant_for_byte_range(start, start + len(name))
        if node is None or source.text(node) != name or re.fullmatch(_HOOKS, name):
            continue
        for chosen in _judge(source, node, name):
            kinds = ("class_definition",) if chosen.what == "attribute" else _SCOPES
            found.setdefault((name, chosen.what == "key", source.enclosing(node, *kinds)), chosen)
    return list(found.values())


def _may_bind(data: bytes, start: int, name: str) -> bool:
    """A cheap test that drops calls, and attributes of other objects."""
    if data.startswith(b"(", start + len(name)):
        return data.endswith(b"def ", 0, start)
    return not data.endswith(b".", 0, start) or data.endswith(b"self.", 0, start)


def _judge(source: Source, node: Node, name: str) -> Iterator[Chosen]:
    if node.type == "string_content":
        if _is_stray_key(source, node, name):
            yield Chosen(node, name, "key")
        return
    what = _bound_as(source, node) if node.type == "identifier" else None
    if what is None or _echoes_another_name(source, name, what == "function"):
        return
    scope = source.enclosing(node, *_SCOPES)
    if what in ("function", "parameter"):
        if scope is None or not _is_free_of_decorators(source, scope, what):
            return
        scope = source.enclosing(scope, *_SCOPES)
    elif what == "attribute":
        scope = source.enclosing(node, "class_definition")
    if scope is None or scope.type != "class_definition":
        yield Chosen(node, name, what)
        return
    ancestry = _ancestry(source, scope)
    if ancestry is None or (what == "variable" and _has_wire(source)):
        return
    if not any(name in _names_in(source, ancestor) for ancestor in ancestry.local):
        what = {"function": "method", "variable": "attribute"}.get(what, what)
        yield Chosen(node, name, what, ancestry.outside)


def _bound_as(source: Source, node: Node) -> str | None:
    parent, what = node.parent, "variable"
    if parent is None:
        return None
    if parent.type == "function_definition":
        return "function"
    if parent.type in _PARAMETERS:
        return None if parent.child_by_field_name("value") == node else "parameter"
    if parent.type == "as_pattern_target":
        return what
    if parent.type == "attribute":
        if source.field(parent, "object") != "self":
            return None
        node, parent, what = parent, parent.parent, "attribute"
    if parent and parent.type in _TARGET_LISTS:
        node, parent = parent, parent.parent
    is_target = parent and parent.type in _BINDERS and parent.child_by_field_name("left") == node
    return what if is_target else None


def _echoes_another_name(source: Source, name: str, is_function: bool) -> bool:
    """It mirrors a key, keyword or attribute, or is an old spelling kept beside the new one."""
    quoted, mirrored = _echoes(source)
    if is_function:
        return name in quoted or snake_case(name) in _function_names(source)
    return name in quoted or name in mirrored


@once
def _echoes(source: Source) -> tuple[set[str], set[str]]:
    """The words that strings name, and those that other objects' attributes or keywords use."""
    data, quoted, mirrored = source.data, set(), set()
    for start, name in camel_words(source):
        before, end = data[start - 1 : start], start + len(name)
        if before in (b'"', b"'", b"{", b"<", b"$", b"?", b"&") and not _is_code(source, start):
            quoted.add(name)
        elif (before == b"." and not data.endswith(b"self.", 0, start)) or (
            data.startswith(b"=" + name.encode(), end) and source.node_at(start, "keyword_argument")
        ):
            mirrored.add(name)
    return quoted, mirrored


def _is_code(source: Source, offset: int) -> bool:
    around = source.node_at(offset, "string", "interpolation")
    return around is None or around.type == "interpolation"


@once
def _function_names(source: Source) -> set[str]:
    return {source.field(node, "name") for node in source.nodes("function_definition")}


def _is_free_of_decorators(source: Source, definition: Node, what: str) -> bool:
    """A decorator may publish the name. A route publishes only the parameters."""
    decorated = source.enclosing(definition, "decorated_definition")
    if decorated is None or decorated.child_by_field_name("definition") != definition:
        return True
    allowed = _NEUTRAL_DECORATORS + (r"""|@[\w.]+\(["']/""" if what == "function" else "")
    decorators = (one for one in decorated.named_children if one.type == "decorator")
    return all(re.match(allowed, source.text(one)) for one in decorators)


@once
def _ancestry(source: Source, definition: Node) -> _Ancestry | None:
    """None if the class evidently follows another's interface."""
    outside: list[str] = []
    lineage = [definition]
    for one in lineage:
        is_imitator = source.field(one, "name").endswith(_IMITATORS)
        if is_imitator or len(lineage) > 20 or not _is_free_of_decorators(source, one, "class"):
            return None
        for base in base_names(source, one):
            local = _classes(source).get(base)
            if local is not None and local not in lineage:
                lineage.append(local)
            elif not base.replace(".", "").isidentifier():
                return None
            elif base not in _NEUTRAL_BASES:
                outside.append(base)
    return _Ancestry(lineage[1:], tuple(outside))


@once
def _names_in(source: Source, definition: Node) -> set[str]:
    return set(re.findall(r"\w+", source.text(definition)))


@once
def _classes(source: Source) -> dict[str, Node]:
    return {source.field(node, "name"): node for node in source.nodes("class_definition")}


@once
def _has_wire(source: Source) -> bool:
    return bool(re.search(_WIRE, source.content))


def _is_stray_key(source: Source, node: Node, name: str) -> bool:
    """A key among snake_case ones, or of a dict that is only indexed, far from any wire format."""
    pair = source.enclosing(node, "pair")
    key = pair and pair.child_by_field_name("key")
    if pair is None or key is None or source.text(key)[1:-1] != name:
        return False
    # Anything but plain words is data, and the same words as a value make a table of renames.
    if not re.fullmatch(r"[a-z]{2,12}(?:[A-Z][a-z]{1,12}|ID|URL){1,3}", name):
        return False
    if source.field(pair, "value").strip("\"'").lower() in (snake_case(name), name.lower()):
        return False
    dictionary = source.enclosing(pair, "dictionary")
    return dictionary is not None and not _has_wire(source) and _is_internal(source, dictionary)


@once
def _is_internal(source: Source, dictionary: Node) -> bool:
    statement = dictionary.parent
    if statement is None or statement.type not in ("assignment", "return_statement"):
        return False
    keys = [source.field(pair, "key").strip("\"'") for pair in dictionary.named_children]
    snake = sum("_" in key.strip("_") and key.islower() for key in keys)
    if snake and snake >= sum(key != key.lower() for key in keys):
        return source.enclosing(statement, "function_definition") is not None
    function = source.enclosing(statement, "function_definition")
    variable = source.field(statement, "left")
    if function is None or not variable.isidentifier():
        return False
    uses = re.findall(rf"""\b{variable}\b(\[["']|\.get\(["'])?""", source.text(function))
    return len(uses) > 1 and all(uses[1:])
