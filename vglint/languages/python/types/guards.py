"""Code that expects a name, a member or a call to fail, or that has narrowed a value's type."""

import re

from tree_sitter import Node

from vglint.index.index import SourceFile
from vglint.languages.python.names.guards import surroundings
from vglint.languages.python.names.statements import import_nodes
from vglint.model.words import word_set
from vglint.semantic.language import Failure, source_of
from vglint.syntax.source import Source

_ERRORS = {Failure.NAME: "NameError", Failure.MEMBER: "AttributeError", Failure.CALL: "TypeError"}
_OF_PYTHON_2 = word_set(
    "StandardError basestring buffer cmp execfile file intern long raw_input reduce reload unichr"
    " unicode xrange"
)
_OF_MOCKS = r"\.(?:assert_\w*(?:call|await)|return_value|side_effect)"
_CONDITIONS = ("if_statement", "elif_clause", "while_statement", "if_clause", "assert_statement")
# IPython's own names, and those that Databricks, Synapse and Fabric add.
_OF_NOTEBOOKS = (
    r"get_ipython|display|displayHTML|In|Out|_+|_i+|_i?\d+|_[iod]h|_exit_code"
    r"|spark|sc|sqlContext|dbutils|mssparkutils|notebookutils"
)
_SAY_NOTHING_OF_TYPES = ("len", "any", "all", "bool", "str", "int", "sorted", "sum", "min", "max")


def is_guarded(file: SourceFile, offset: int, failure: Failure) -> bool:
    source = source_of(file)
    node = source.root.named_descendant_for_byte_range(offset, offset + 1)
    if node is None:
        return True
    around, name = surroundings(source, node), source.word_at(offset)
    is_probed = around.is_probed and (failure is not Failure.NAME or name in _OF_PYTHON_2)
    if is_probed or _ERRORS[failure] in around.caught or _is_expected_to_raise(source, node):
        return True
    if failure is Failure.NAME and source.embedded and re.fullmatch(_OF_NOTEBOOKS, name):
        return True
    if failure is Failure.NAME:
        return bool(
            re.search(
                rf"""["']{name}["'] (?:not )?in (?:dir|globals|locals|vars)\(""", source.content
            )
        )
    access = node.parent
    receiver = access.child_by_field_name("object") if access else None
    if receiver is None or receiver == node:
        return _is_replaced(source, name)
    if _is_shadowed_in_annotation(source, receiver):
        return True
    probe = (
        rf"""(?:has|get)attr\([^\n]{{0,200}}?,\s*["']{name}["']|["']{name}["'] in (?:dir|vars)\("""
    )
    if re.search(probe, source.content) or (failure is Failure.CALL and _is_replaced(source, name)):
        return True
    is_mock = re.search(
        rf"\b{re.escape(source.text(receiver))}(?:\.\w+)?{_OF_MOCKS}", source.content
    )
    return bool(is_mock) or _is_narrowed(source, receiver) or _is_reassigned(source, receiver)


def _is_shadowed_in_annotation(source: Source, receiver: Node) -> bool:
    """An annotation that is never evaluated means the import, though a variable has its name."""
    name = source.text(receiver)
    return (
        source.enclosing(receiver, "type") is not None
        and any(name in statement.bound for _, statement in import_nodes(source))
        and any(source.field(one, "left") == name for one in source.nodes("assignment"))
    )


def _is_expected_to_raise(source: Source, node: Node) -> bool:
    statement = source.enclosing(node, "with_statement")
    while statement:
        if re.search("[rR]aises", source.text(statement.named_child(0))):
            return True
        statement = source.enclosing(statement, "with_statement")
    call = source.enclosing(source.enclosing(node, "lambda") or source.root, "call")
    return bool(call and re.search("[rR]aises", source.field(call, "function")))


def _is_replaced(source: Source, name: str) -> bool:
    """A test may put a mock in its place."""
    return bool(
        re.search(rf"""(?:patch|setattr)[\w.]*\([^()]{{0,200}}?["'.]{name}["']""", source.content)
    )


def _is_reassigned(source: Source, receiver: Node) -> bool:
    """An attribute that this file sets from outside may hold anything, such as a mock."""
    if receiver.type != "attribute":
        return False
    name = source.field(receiver, "attribute")
    is_set = re.search(rf"(?<!\bself)\.{name} *=[^=]", source.content)
    return bool(is_set) or _is_replaced(source, name) or _is_given_a_result(source, receiver)


def _is_given_a_result(source: Source, receiver: Node) -> bool:
    """What the same function has just assigned may be of a subclass of the annotated type."""
    scope = source.enclosing(receiver, "function_definition") or source.root
    targets = (source.text(receiver), source.field(receiver, "attribute"))
    own = [one for one in source.nodes("assignment") if source.field(one, "left") in targets]
    annotated = [one for one in own if one.child_by_field_name("type")]
    values = (one.child_by_field_name("right") for one in own if one not in annotated)
    return bool(annotated) and any(
        one and one.type in ("call", "await") and _holds(scope, one) for one in values
    )


def _is_narrowed(source: Source, receiver: Node) -> bool:
    """Any function that a condition hands the value to may be a test of its type."""
    scope = source.enclosing(receiver, "function_definition") or source.root
    while outer := source.enclosing(scope, "function_definition"):
        scope = outer
    text = source.text(receiver)
    subjects = {text, re.split(r"[.\[(]", text)[0]} - {"self"} | {text}
    matches = source.within(scope, "match_statement")
    if any(source.field(one, "subject") in subjects for one in matches):
        return True
    for call in source.within(scope, "call"):
        listing, name = call.child_by_field_name("arguments"), source.field(call, "function")
        first = source.text(listing.named_child(0)) if listing and listing.named_child_count else ""
        is_test = first.partition(" :=")[0] in subjects and name not in _SAY_NOTHING_OF_TYPES
        if is_test and _governs(source, call, receiver):
            return True
    return False


def _governs(source: Source, test: Node, use: Node) -> bool:
    """A test holds inside what it guards, and after an assertion or an early exit."""
    holder = source.enclosing(test, *_CONDITIONS, "block")
    if holder is None or holder.type == "block":
        is_inline = source.enclosing(test, "conditional_expression", "boolean_operator")
        is_about_types = re.search("(?i)instance|subclass|^type$", source.field(test, "function"))
        return bool(is_about_types or (is_inline and _holds(is_inline, use)))
    if holder.type == "if_clause":
        return True
    is_lasting = holder.type == "assert_statement" or re.search(
        r"\bnot\b|!=", source.field(holder, "condition")
    )
    has_exit = holder.child_by_field_name("alternative") is not None
    return _holds(holder, use) or (
        bool(is_lasting or has_exit) and holder.start_byte < use.start_byte
    )


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte
