"""Which calls return a Result whose error matters."""

import re
from collections import defaultdict

from vglint.api import RUST, Definition, Index, Kind, Source, SourceFile, fact, once
from vglint.languages.rust.resolution.origins import origins, spelt_out

from ._discards import Discard

Function = tuple[SourceFile, Definition]

_LIBRARY_FUNCTIONS = re.compile(
    r"(?:std|tokio|async_std)::(?:os::\w+::)?fs::(?:write|copy|rename|create_dir(?:_all)?|hard_link"
    r"|symlink|set_permissions|File::create)"
    r"|std::env::set_current_dir|serde_(?:json|yaml)::to_writer(?:_pretty)?"
)
_FILE_METHODS = ("write", "write_all", "write!", "writeln!", "flush", "set_len", "read_to_string")
_SYNCS = ("sync_all", "sync_data")
# Failure is an ordinary answer to these, or nothing can be done about it.
_BEST_EFFORT = re.compile(
    r"(?:^|_)(?:try|poll|wait|join|recv|cache|lookup|(?:pre)?warm|prefetch|refresh"
    r"|send|notify|emit|broadcast|publish|reply|respond|wake|signal"
    r"|log|print|report|warn|note|error|tick|render|draw|redraw|show|hide|color"
    r"|typing|reaction|progress|dismiss"
    r"|close|kill|abort|cancel|shutdown|stop|terminate|disconnect|(?:de|un)register"
    r"|clean|cleanup|prune|purge|unlock|release|rollback|restore|reset)(?:_|$)"
    r"|^(?:remove|delete|clear)_.*(?:te?mp|file|dir|message|stale|old|lock|socket|pid)"
)
# Any other single word may well be the method of a type from outside the project.
_TELLING_WORDS = ("save", "persist", "commit", "migrate", "validate", "upload", "upsert")
_RESULT = re.compile(r"(?:\w+::)*\w*Result\b")
_HARMLESS = re.compile(r"fmt::|^Result$|SendError|Infallible|ErrorGuaranteed|, (?:\(\)|!|usize)>$")


def fails_in_earnest(file: SourceFile, discard: Discard) -> bool:
    name = discard.callee.rpartition(":")[2]
    if _BEST_EFFORT.search(name):
        return False
    if functions := _project_functions(file, discard):
        return all(one.span.row in home.fact(fallible_rows) for home, one in functions)
    if not discard.is_method:
        return bool(_LIBRARY_FUNCTIONS.fullmatch(spelt_out(file, discard.span.row, discard.callee)))
    return (
        name in _SYNCS
        or (name in _FILE_METHODS and discard.receiver == "File")
        or (name == "execute" and discard.receiver.startswith(("sqlx::", "diesel::")))
        or (name == "commit" and discard.receiver in ("", "Transaction"))
    )


@fact(RUST, in_tests=False)
def fallible_rows(source: Source) -> set[int]:
    """The rows of the names of functions that return a Result with a real error."""
    if not source.has(b"Result"):
        return set()
    return {
        name.start_point.row + 1
        for function in source.nodes("function_item", "function_signature_item")
        if _RESULT.match(returned := source.field(function, "return_type"))
        and not _HARMLESS.search(returned)
        and (name := function.child_by_field_name("name"))
    }


def _project_functions(file: SourceFile, discard: Discard) -> list[Function]:
    """All that the call may mean."""
    row, (owner, _, name) = discard.span.row, discard.callee.rpartition("::")
    if discard.is_method:
        methods = _methods(file.index).get(name, [])
        if discard.receiver[:1].isupper():
            return _of_type(methods, discard.receiver.partition(":")[0])
        is_telling = "_" in name or name in _TELLING_WORDS
        return methods if is_telling and name not in (*_FILE_METHODS, *_SYNCS) else []
    if owner.rpartition(":")[2][:1].isupper():
        methods = _methods(file.index).get(name, [])
        return [one for type_ in origins(file, row, owner) for one in _of_type(methods, type_.name)]
    return [
        (origin.file, one)
        for origin in origins(file, row, discard.callee)
        for one in origin.file.definitions
        if (one.name, one.parent, one.kind) == (origin.name, origin.parent, Kind.FUNCTION)
    ]


def _of_type(methods: list[Function], name: str) -> list[Function]:
    return [(file, one) for file, one in methods if one.parent.rpartition(".")[2] == name]


@once
def _methods(index: Index) -> dict[str, list[Function]]:
    by_name = defaultdict(list)
    for file in index.own_files:
        if file.language == RUST:
            for one in file.definitions:
                if one.kind is Kind.METHOD:
                    by_name[one.name].append((file, one))
    return by_name
