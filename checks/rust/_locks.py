"""The calls that take a lock, told from their namesakes without types."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import Node, Source, once
from vglint.languages.rust.macros import is_quoted, with_macros_as_code
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.tokens import leaf_at

_CALL = re.compile(
    rb"\.\s*((?:try_|blocking_)?(?:lock|read|write|upgradable_read)(?:_owned|_arc|_blocking)?)"
    rb"\s*\(\s*\)"
)
_HINTS = (b"lock(", b"read()", b"write()", b"_owned()", b"_arc()", b"_blocking()")
# The standard streams' locks are re-entrant, and a file's `lock` returns no guard.
_NOT_A_MUTEX = re.compile(r"(?i)std(?:in|out|err)|(?:^|_)file$")
_STREAM = re.compile(r"\b(?:std(?:in|out|err)\(\)|Std(?:in|out|err)\b)")
_RW_LOCK = re.compile(r"RwLock|ShardedLock")
_LAST_NAME = re.compile(r"(\w+)(?:\(\)|\[[^\[\]]*\]|\.\d+|\.(?:clone|as_ref)\(\)|\))*$")
_DECLARATION = re.compile(
    r"\b(?:let (?:mut )?(\w+) = (?=\w+::)|type (\w+)(?:<.*?>)? = |(\w+): (?=[&A-Z]|\w+::))"
    r"(?=([^;\n]{0,200}))"
)
# What follows `read()` on a standard or an async lock. Input returns a `Result` once awaited.
_USED_AS_LOCK = re.compile(
    rb"\s*\.(?:unwrap|expect|map_err\(\|_|await(?!\s*(?:\?|\.(?:unwrap|expect|map_err|ok|context))))"
)


class Lock(NamedTuple):
    call: Node
    method: Node
    receiver: str
    name: str
    """The receiver's last name, which is safe to show."""
    waits: bool


def locks_by_function(source: Source) -> tuple[Source, list[list[Lock]]]:
    """The locks of each function that takes several, and the source that their nodes are in."""
    if source.too_deep or not source.has(*_HINTS):
        return source, []
    items: dict[Node | None, list[Node]] = defaultdict(list)
    for match in matches_outside_tests(source, _CALL):
        name = leaf_at(source, match.start(1))
        if name.type in ("field_identifier", "identifier"):
            item = source.enclosing(name, "function_item")
            items[item or source.enclosing(name, "macro_invocation")].append(name)
    names = [name for item, found in items.items() if item and len(found) > 1 for name in found]
    if not names:
        return source, []
    macros = {
        macro: None
        for name in names
        if (macro := source.enclosing(name, "macro_invocation")) and not is_quoted(source, name)
    }
    code = with_macros_as_code(source, macros)
    functions: dict[Node | None, list[Lock]] = defaultdict(list)
    for lock in _locks(source, code, names):
        functions[code.enclosing(lock.call, "function_item")].append(lock)
    return code, [locks for locks in functions.values() if len(locks) > 1]


def _locks(source: Source, code: Source, names: list[Node]) -> Iterator[Lock]:
    for name in names:
        method = leaf_at(code, name.start_byte)
        access = method.parent if method.type == "field_identifier" else None
        if access is None or (call := access.parent) is None or call.type != "call_expression":
            continue
        receiver = "".join(code.field(access, "value").split())
        last = _LAST_NAME.search(receiver[-100:])
        waits = not code.text(method).startswith("try_")
        lock = Lock(call, method, receiver, last[1] if last else "", waits)
        if _is_lock(source, lock):
            yield lock


def _is_lock(source: Source, lock: Lock) -> bool:
    method = source.text(lock.method)
    if "lock" in method.split("_"):
        if _NOT_A_MUTEX.search(lock.name):
            return "Mutex" in _types_of(source, lock.name)
        return not (_uses_streams(source) and _is_stream(_types_of(source, lock.name)))
    types = _types_of(source, lock.name)
    if _RW_LOCK.search(types) or method not in ("read", "write", "try_read", "try_write"):
        return True
    if not _USED_AS_LOCK.match(source.data, lock.call.end_byte) or lock.name == "self":
        return False
    # A type of another name may be an alias from another file.
    return not types or all(f"{lock.name}.{one}()" in source.content for one in ("read", "write"))


def _is_stream(types: str) -> bool:
    return "Mutex" not in types and _STREAM.search(types) is not None


@once
def _uses_streams(source: Source) -> bool:
    return source.has(b"tdin", b"tdout", b"tderr")


def _types_of(source: Source, name: str) -> str:
    """All that the file declares a name to be, with what its aliases stand for."""
    declared = _declarations(source)
    written = " ".join(declared.get(name, ()))
    aliases = set(re.findall(r"\b[A-Z]\w*", written))
    return " ".join([written, *(one for alias in aliases for one in declared.get(alias, ()))])


@once
def _declarations(source: Source) -> dict[str, list[str]]:
    """The types and constructors that the file gives to each name, in any scope."""
    declared = defaultdict(list)
    for variable, alias, annotated, text in _DECLARATION.findall(source.content):
        if not text.startswith("Arc::clone"):
            declared[variable or alias or annotated].append(re.split(r", \w+: |\) ->", text)[0])
    return declared
