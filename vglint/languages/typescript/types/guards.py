"""Code that expects a name, a member or a call to fail, or that has narrowed a value's type."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.index.index import SourceFile
from vglint.languages.typescript.components import is_supplied_by_compiler
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.imported_names import excused_rows
from vglint.languages.typescript.resolution.syntax import parts
from vglint.languages.typescript.resolution.tsconfig import configs_for
from vglint.languages.typescript.scopes import FUNCTIONS, NAMESPACES, bindings
from vglint.languages.typescript.suppressions import compiler_directives
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.additions import of_project
from vglint.languages.typescript.types.ambient import is_of_a_package
from vglint.languages.typescript.types.lowering import is_tagged, lowering_of
from vglint.semantic.language import Failure, source_of, value_of
from vglint.semantic.terms import Form
from vglint.syntax.source import Source

_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
_GIVES_ARGUMENTS = ("call_expression", "new_expression", "object", *_TAGS)
_PASSES_A_TEST_ON = ("parenthesized_expression", "unary_expression", "binary_expression")
_TAKES_A_TEST = (
    *("if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression"),
    *("switch_case", "expression_statement", "variable_declarator"),
)
_REFERENCES = ("identifier", "this", "member_expression", "subscript_expression")
_CHECK_COMPONENTS = frozenset({"vue-tsc", "svelte-check", "@astrojs/check"})
_MOST_SUBJECTS = 50


def is_guarded(file: SourceFile, offset: int, failure: Failure) -> bool:
    source = source_of(file)
    node = source.root.named_descendant_for_byte_range(offset, offset + 1)
    if node is None:
        return True
    whole = source.node_at(offset, *_GIVES_ARGUMENTS) if failure is Failure.CALL else None
    span = source.span(whole or node)
    if any(span.row <= row <= span.end_row for row in excused_rows(source)):
        return True
    if failure is Failure.NAME:
        is_qualifier = source.enclosing(node, "nested_type_identifier") is not None
        return (
            _is_name_guarded(source, node)
            or is_supplied_by_compiler(source, source.text(node))
            or (is_qualifier and is_of_a_package(file, source.text(node)))
        )
    # Types that no compiler checks drift from the values, so only a call is sure to fail.
    is_called = failure is Failure.MEMBER and source.data.startswith(b"(", node.end_byte)
    if source.dialect != "js" and not is_called and not _is_checked(file):
        return True
    if source.dialect == "js" and _is_probed(source, source.text(node)):
        return True
    if whole and whole.type in _TAGS and _has_other_attributes(file):
        return True
    subject = whole or source.enclosing(
        node, "member_expression", "variable_declarator", "for_in_statement"
    )
    if subject and subject.type == "object":
        subject = source.enclosing(subject, "call_expression", "statement_block")
    return subject is not None and _is_narrowed(file, subject)


def _is_checked(file: SourceFile) -> bool:
    if any(one.codes == ("ts-nocheck",) for one in compiler_directives(source_of(file))):
        return False
    packages = packages_above(file.index, file.folder)
    if source_of(file).embedded and all(
        _CHECK_COMPONENTS.isdisjoint(one.dependencies) for one in packages
    ):
        return False
    configs = configs_for(file.index, file.folder)
    return not configs or any(config.includes(file.path) for config in configs)


def _is_name_guarded(source: Source, node: Node) -> bool:
    name = source.text(node)
    comparison = source.enclosing(node, "binary_expression")
    while comparison:
        if any(is_tagged(source, one) for one in source.within(comparison, "template_string")):
            return True
        comparison = source.enclosing(comparison, "binary_expression")
    if re.search(rf"\btypeof[ (]+{re.escape(name)}\)? *[!=,]", source.content):
        return True
    if source.enclosing(node, "with_statement", "module"):
        return True
    # The blocks of one namespace see each other's exports.
    scopes = bindings(source)
    if source.enclosing(node, *NAMESPACES) and name in (
        scopes.values.bindings | scopes.types.bindings
    ):
        return True
    # Outside strict mode, an assignment makes a global.
    is_sloppy = source.dialect == "js" and not source.has(b"use strict", b"import ", b"export ")
    return is_sloppy and name in lowering_of(source).reassigned


def _is_probed(source: Source, name: str) -> bool:
    """Whether the file also reads a member in a way that would not throw."""
    word = re.escape(name)
    return bool(re.search(rf"""\.{word}(?![\w$(.\[])|["']{word}["']""", source.content))


def _has_other_attributes(file: SourceFile) -> bool:
    """Other libraries than React, and merged declarations, give every component attributes."""
    index, added = file.index, of_project(file.index)
    return (
        not any("react" in one.dependencies for one in packages_above(index, file.folder))
        or any(
            one.option("jsxImportSource") not in (None, "react")
            for one in configs_for(index, file.folder)
        )
        or source_of(file).has(b"@jsx")
        or "defaultProps" in added.assigned
        or bool(added.merged.get("IntrinsicAttributes") or added.merged.get("Attributes"))
    )


def _is_narrowed(file: SourceFile, use: Node) -> bool:
    source = source_of(file)
    scope = use
    while outer := source.enclosing(scope, *FUNCTIONS):
        scope = outer
    scope = source.root if scope == use else scope
    subjects = _subjects(source, use)
    for test in source.within(scope, "binary_expression", "call_expression"):
        if test.start_byte >= use.start_byte:
            break
        is_about_it = any(_chain(source, one) in subjects for one in _tested(source, test))
        if is_about_it and (test.type == "binary_expression" or _may_narrow(file, test)):
            return True
    return False


def _chain(source: Source, node: Node) -> str:
    return re.sub(r"[\s?!]", "", source.text(node))


def _subjects(source: Source, use: Node) -> set[str]:
    """The references that decide the type of a use, through any number of variables."""
    pending: list[Node | None] = [_receiver(use)]
    found: set[str] = set()
    for node in pending:
        for one in (
            source.within(node, *_REFERENCES) if node and len(found) < _MOST_SUBJECTS else ()
        ):
            is_new = _chain(source, one) not in found
            found.add(_chain(source, one))
            site = bindings(source).site(source.text(one), one.start_byte) if is_new else None
            if site and site.scope:
                origin = _origin(source, site.node)
                pending.append(origin)
                found.add(".".join((_chain(source, origin or one), *(site.path or ()))))
    return found


def _receiver(use: Node) -> Node | None:
    field = use.child_by_field_name
    return field("object") or field("value") or field("right") or field("function") or field("name")


def _origin(source: Source, declarer: Node) -> Node | None:
    if declarer.child_by_field_name("type"):
        return None
    if declarer.type in ("variable_declarator", "for_in_statement"):
        return _receiver(declarer)
    call = source.enclosing(declarer, "call_expression")
    return call and call.child(0)


def _tested(source: Source, test: Node) -> Iterator[Node]:
    field = test.child_by_field_name
    if test.type == "binary_expression":
        side = {"instanceof": "left", "in": "right"}.get(source.field(test, "operator"))
        yield from filter(None, [side and field(side)])
    else:
        yield from parts(field("arguments"))
        yield from filter(None, [(field("function") or test).child_by_field_name("object")])


def _may_narrow(file: SourceFile, call: Node) -> bool:
    """A function that is not known may be a type predicate or an assertion."""
    holder = call.parent
    while holder and holder.type in _PASSES_A_TEST_ON:
        holder = holder.parent
    is_test = holder is None or holder.type in _TAKES_A_TEST or holder != call.parent
    source = source_of(file)
    is_statement = (
        holder is not None and holder == call.parent and holder.type == "expression_statement"
    )
    is_asserted = holder is not None and holder.type == "arguments"
    callee = value_of(file, lowering_of(source).term(call.child(0)))
    if callee and callee.form is Form.FUNCTION:
        return (keys.ASSERTS if is_statement else keys.NARROWS) in callee.declaration.marks
    if is_statement and source.dialect == "js":
        return False
    return (is_test or is_asserted) and source.word_at(call.start_byte) != "console"
