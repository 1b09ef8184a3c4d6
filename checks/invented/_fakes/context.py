"""What the code around an expression says about why it is there."""

from collections.abc import Iterator
from itertools import pairwise

from vglint.api import Node, Source, once

from . import kinds, syntax, words
from .words import pattern

_RECOVERS = r"\w*\.(?:catch|unwrap_or_else|or_else|map_or_else)|catchError"
_OWNS_UP = (
    r"^\s*(?:r?\"\"\"|///|//|\*|/\*\*).*\b(?:for (?:tests|testing|previews?|documentation)"
    r"|(?:an? |the )(?:example|preview)|timing)\b"
)


def owner_names(source: Source, node: Node) -> Iterator[str]:
    """What each function and type around a node is called, innermost first."""
    for inner, outer in pairwise(syntax.ancestors(source, node)):
        if inner.type in kinds.TYPES:
            yield source.field(inner, "name") or source.field(inner, "type")
        elif inner.type in kinds.FUNCTIONS:
            own = source.field(inner, "receiver"), source.field(inner, "name")
            yield " ".join((*own, _name_given_to(source, outer)))


def _name_given_to(source: Source, holder: Node) -> str:
    """A function may be named by its variable, its key, its route, or a call that wraps it."""
    if holder.type == "decorated_definition":
        return syntax.short_text(source, holder.named_children[0]).partition(",")[0]
    if holder.type in kinds.ARGUMENTS and holder.parent and holder.parent.parent:
        first = holder.named_children[0]
        if first.type in kinds.STRINGS:
            return syntax.short_text(source, first)
        holder = holder.parent.parent
    if holder.type in kinds.BINDINGS or holder.type in kinds.FIELDS:
        return syntax.short_text(source, syntax.label(holder))
    return ""


def is_intended(source: Source, node: Node) -> bool:
    """The code is named for making samples, or runs only in a mode that asks for them."""
    if any(map(words.states_purpose, owner_names(source, node))):
        return True
    around = syntax.ancestors(source, node)
    for inner, outer in pairwise([node, *around]):
        if words.is_mode(syntax.short_text(source, _guard(outer, inner))):
            return True
        if outer.type in kinds.FUNCTIONS and _owns_up(source, outer):
            return True
    if any(outer.type in kinds.HANDLERS for outer in around):
        return False
    return any(_first_mode_exit(source, one) < node.start_byte for one in around)


def _guard(outer: Node, inner: Node) -> Node | None:
    """The expression that decides whether `inner` runs."""
    if outer.type in kinds.BRANCHES:
        found = syntax.condition(outer)
    elif outer.type in kinds.CASES or outer.type in kinds.OPERATORS:
        found = outer.named_children[0]
    else:
        return None
    return None if found == inner else found


@once
def _owns_up(source: Source, function: Node) -> bool:
    row = function.start_point[0]
    lines = source.lines[max(0, row - 2) : row]
    lines += [line for line in source.lines[row + 1 : row + 2] if '"""' in line]
    return any(pattern(_OWNS_UP).match(line) for line in lines)


@once
def _first_mode_exit(source: Source, block: Node) -> int:
    """The offset of an `if not demo: return`, after which all of the block is in that mode."""
    for statement in block.named_children if block.type in kinds.BLOCKS else ():
        if statement.type == "expression_statement":
            statement = statement.named_children[0]
        if statement.type in kinds.BRANCHES:
            test = syntax.short_text(source, syntax.condition(statement))
            if words.is_mode(test) and pattern(r"!|\bnot\b|prod|false").search(test):
                return statement.end_byte
    return len(source.data)


def follows_failure(source: Source, node: Node) -> bool:
    """The node runs when something has failed or come back empty."""
    for inner, outer in pairwise([node, *syntax.ancestors(source, node)]):
        if outer.type in kinds.HANDLERS:
            return True
        if outer.type in kinds.CALLS and inner.type in kinds.ARGUMENTS:
            if pattern(_RECOVERS).fullmatch(syntax.callee(source, outer)):
                return True
        elif outer.type == "let_declaration":
            if inner == outer.child_by_field_name("alternative"):
                return True
        elif outer.type not in kinds.OPERATORS and (guard := _guard(outer, inner)):
            if _is_failure_branch(syntax.short_text(source, guard), outer, inner):
                return True
        elif outer.type in kinds.BLOCKS and _comes_after_try(inner):
            return True
    return False


def _is_failure_branch(test: str, branch: Node, taken: Node) -> bool:
    if branch.type in kinds.CASES:
        return test.startswith(("Err(", "None"))
    is_else = taken in branch.children_by_field_name("alternative") or (
        branch.type == "conditional_expression" and taken == branch.named_children[-1]
    )
    if pattern(words.FAILURE).search(test):
        return not is_else
    return is_else and bool(pattern(words.SUCCESS).search(test))


def _comes_after_try(statement: Node) -> bool:
    """A `return` that is reached only when the `try` above it did not return."""
    before = statement.prev_named_sibling if statement.type in kinds.RETURNS else None
    while before is not None and before.is_extra:
        before = before.prev_named_sibling
    if before is None or before.type != "try_statement":
        return False
    body = before.child_by_field_name("body")
    return body is not None and any(one.type in kinds.RETURNS for one in body.named_children)
