"""The calls that panic on `None` or `Err`, told from their namesakes without types."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import Diagnostic, Kind, Node, Severity, Source, once
from vglint.languages.origins import Origin, origin
from vglint.languages.rust.macros import is_quoted
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.tokens import group_at, leaf_at
from vglint.syntax import code
from vglint.syntax.outline import definitions

_UNWRAP_USED, _EXPECT_USED = "allow:clippy::unwrap_used", "allow:clippy::expect_used"
_RESTRICTION = "allow:clippy::restriction"
CLIPPY_MARKERS = (_UNWRAP_USED, _EXPECT_USED, _RESTRICTION)

_CALL = re.compile(rb"\.\s*(unwrap(?:_err)?(?=\s*\(\s*\))|expect(?:_err)?)\s*\(")
_BY_PATH = re.compile(rb"::(?:(?<=Option::)|(?<=Result::))((?:unwrap|expect)(?:_err)?)\b")
# A character, number, closure, array, variant or token macro: `expect` takes only a `&str`.
_NOT_TEXT = re.compile(
    r"&?(?:b?'|b\"|[\d|\[]|move\b|true$|false$|\w+!\[|(?:\w+::)*[A-Z][a-z]\w*\s*(?:$|[({]))"
)
_PLACE = re.compile(rb"(?<![\w.])(?:\w+\s*\.\s*)*\w+\Z")
_MAY_BE_FALLIBLE = re.compile(r"Option|Result|Maybe|Fallible|^Self$")
_PROPAGATED = re.compile(rb"\s*\?")
_WORD = re.compile(rb"\w+")
_TAKES_A_LOCK = re.compile(rb"\.(?:lock|read|write)\(\)\s*\.\s*\Z")
_CHECKS = ("is_some", "is_none", "is_ok", "is_err", "is_empty", "len()")
_READS_THE_WORLD = re.compile(r"fs::|File::|env::|open|read|connect|bind|load")
_NEARBY = 2000
_SCOPES = ("function_item", "closure_expression", "const_item", "static_item", "const_block")


class Unwrap(NamedTuple):
    name: Node
    method: str

    def diagnostic(self, source: Source, where: str) -> Diagnostic:
        return Diagnostic(
            source.span(self.name),
            f"`{self.method}` can panic {where}",
            _advice(source, self),
            severity=Severity.NOTE if _is_unlikely_to_fail(source, self) else None,
            markers=(_UNWRAP_USED if "unwrap" in self.method else _EXPECT_USED, _RESTRICTION),
        )


@once
def unwraps(source: Source) -> list[Unwrap]:
    """They are found by text, since the grammar leaves the arguments of macros unparsed."""
    return [unwrap for unwrap in _candidates(source) if _runs(source, unwrap.name)]


def _candidates(source: Source) -> Iterator[Unwrap]:
    may_be_by_path = source.has(b"Option::", b"Result::")
    for pattern in (_CALL, _BY_PATH) if may_be_by_path else (_CALL,):
        for match in matches_outside_tests(source, pattern):
            name = leaf_at(source, match.start(1))
            is_code = name.type in ("field_identifier", "identifier")
            if is_code and (pattern is _BY_PATH or not _is_namesake(source, match, name)):
                yield Unwrap(name, match[1].decode())


def _runs(source: Source, name: Node) -> bool:
    """A constant fails the build instead, and a macro's body may be meant for tests alone."""
    if name.type == "identifier" and (
        source.enclosing(name, "macro_definition") or is_quoted(source, name)
    ):
        return False
    scope = source.enclosing(name, *_SCOPES)
    return scope is None or scope.type in ("function_item", "closure_expression")


def _is_namesake(source: Source, call: re.Match[bytes], name: Node) -> bool:
    method, receiver = call[1].decode(), _place_before(source, call.start())
    if receiver.isidentifier() and _has_other_type(source, receiver, name):
        return True
    if method.startswith("unwrap"):
        return False
    arguments = group_at(source, call.end() - 1)
    message = source.text(arguments)[1:-1].strip().removesuffix(",")
    if not message or _NOT_TEXT.match(message) or _has_several(arguments):
        return True
    is_prose = '"' in message and " " in message
    if _PROPAGATED.match(source.data, arguments.end_byte):
        return not is_prose and (bool(receiver) or '"' not in message)
    is_word = re.fullmatch(r'"\S*"|[a-z_]+', message) is not None
    return is_word and bool(receiver) and bool(_owners(source, method))


def _place_before(source: Source, dot: int) -> str:
    """The receiver, if it is a variable or a field of one."""
    text = source.data[max(0, dot - 100) : dot].rstrip()
    place = None if text.endswith((b")", b"await")) else _PLACE.search(text)
    return place[0].decode() if place else ""


def _has_several(arguments: Node) -> bool:
    return any(child.type == "," for child in arguments.children[:-2])


def _has_other_type(source: Source, variable: str, name: Node) -> bool:
    """Whether the variable is declared as something other than an `Option` or a `Result`."""
    if variable == "self":
        block = source.enclosing(name, "impl_item")
        return block is None or not re.search("Option|Result", source.field(block, "type"))
    function = source.enclosing(name, "function_item")
    if function is None:
        return False
    start = max(function.start_byte, name.start_byte - _NEARBY)
    words = _WORD.finditer(source.data, start, name.start_byte)
    for mention in reversed([word for word in words if word[0] == variable.encode()]):
        holder = source.node_at(mention.start(), "parameter", "let_declaration")
        if holder and source.field(holder, "pattern") == variable:
            if holder.end_byte < name.start_byte:
                return _is_other_type(source, holder, source.text(name))
        elif not source.data.startswith((b".", b"\n"), mention.end()):
            return False  # A pattern may have bound the name again.
    return False


def _is_other_type(source: Source, declaration: Node, method: str) -> bool:
    if written := re.match(r"&?(?:'\w+ )?(?:mut )?([\w:]+)", source.field(declaration, "type")):
        kind = written[1].rpartition(":")[2]
        is_alias = any(one.name == kind and one.kind is Kind.ALIAS for one in definitions(source))
        return not is_alias and not _MAY_BE_FALLIBLE.search(kind)
    built = re.match(r"(\w+)(?:::new|::from)?\s*[({][^.]*$", source.field(declaration, "value"))
    return built is not None and built[1] in _owners(source, method)


@once
def _owners(source: Source, method: str) -> set[str]:
    """The types in this file that have a method of this name."""
    return {one.parent.rpartition(".")[2] for one in definitions(source) if one.name == method}


def _is_unlikely_to_fail(source: Source, unwrap: Unwrap) -> bool:
    """It gives a reason, takes a lock, has only literals to work on, or was just checked."""
    if unwrap.method.startswith("expect"):
        return True
    start = unwrap.name.start_byte
    if _TAKES_A_LOCK.search(source.data, max(0, start - 100), start):
        return True
    access = unwrap.name.parent
    receiver = access.child(0) if access and access.type == "field_expression" else None
    if receiver is None:
        return False
    if receiver.type == "call_expression" and _works_on_literals(source, receiver):
        return True
    place = re.sub(r"\.(?:as_ref|as_mut|clone|take|first|last|pop)\(\)$", "", source.text(receiver))
    function = source.enclosing(unwrap.name, "function_item") or unwrap.name
    earlier = source.data[max(function.start_byte, start - _NEARBY) : start].decode(
        errors="replace"
    )
    return any(f"{place}.{test}" in earlier for test in _CHECKS)


def _works_on_literals(source: Source, call: Node) -> bool:
    """As in `Regex::new("[0-9]")` or `"1".parse()`. A path or a variable may be absent."""
    given = [one for one in (code.receiver(call), *code.arguments(call)) if one]
    is_outside = _READS_THE_WORLD.search(code.callee(source, call))
    return (
        bool(given)
        and not is_outside
        and all(origin(source, one) is Origin.CONSTANT for one in given)
    )


def _advice(source: Source, unwrap: Unwrap) -> str:
    start = unwrap.name.start_byte
    if source.data[max(0, start - 100) : start].rstrip(b". \t\n").endswith(b".lock()"):
        return "recover a poisoned lock with `.unwrap_or_else(PoisonError::into_inner)`"
    scope = source.enclosing(unwrap.name, *_SCOPES)
    returned = source.field(scope, "return_type").partition("<")[0] if scope else ""
    if returned.endswith("Result") and not unwrap.method.endswith("_err"):
        return "pass the failure on with `?`, after `.ok_or(..)` if it is an `Option`"
    return "handle the failure here, with `let .. else`, `match` or `.unwrap_or(..)`"
