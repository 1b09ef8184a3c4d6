"""What the functions that a test calls do, in its own file and in others."""

import re
from collections import defaultdict

from vglint.api import GO, PYTHON, RUST, Kind, Node, Role, Source, SourceFile, Struct, fact, once
from vglint.model.paths import join
from vglint.model.words import word_set, words_of

from .flaws import flaw_of
from .model import Call, arguments_of, callee_name
from .readers import READERS

_MAY_CHECK = word_set("check verify validate ensure compare test require match matches approve")
_RETURNS_VALUE = re.compile(r"return\s+(?!(?:None|undefined|null|self|this)\s*;?$)[^;\s]")
_SIGN_OF_A_RESULT = {
    PYTHON: re.compile(r"return[ \t]+(?!None$|self$)", re.MULTILINE),
    RUST: re.compile("->"),
}
_BARRELS = ("__init__", "index", "mod", "lib")


class Function(Struct, frozen=True, array_like=True):
    row: int
    asserts: bool
    returns_value: bool
    calls: list[Call]


@fact()
def functions(source: Source) -> dict[str, list[Function]]:
    reader, found = READERS[source.language], defaultdict(list)
    for name, node in reader.functions(source):
        if body := node.child_by_field_name("body"):
            assertions = reader.assertions(source, body)
            asserts = node.has_error or any(not flaw_of(source, one, body) for one in assertions)
            returns_value = _returns_value(source, node, body)
            row = node.start_point.row + 1
            found[name].append(Function(row, asserts, returns_value, calls_in(source, body)))
    return dict(found)


def calls_in(source: Source, body: Node) -> list[Call]:
    """Names that are passed as arguments count too, since they may be callbacks."""
    reader = READERS[source.language]
    asserted = {
        call
        for assertion in reader.assertions(source, body)
        for call in source.within(assertion.node, reader.call_kind)
    }
    calls: dict[Call, None] = {}
    for call in source.within(body, reader.call_kind):
        name = callee_name(source, call)
        sounds_so = source.language != GO and not _MAY_CHECK.isdisjoint(words_of(name)[:1])
        # What a test asserts about is its subject, and no helper.
        is_suspected = call not in asserted and (sounds_so or reader.is_helper_call(source, call))
        calls[Call(name, is_suspected)] = None
        for argument in arguments_of(call):
            if argument.type == "identifier":
                calls[Call(source.text(argument), is_suspected=False)] = None
    return list(calls)


def _returns_value(source: Source, function: Node, body: Node) -> bool:
    if source.language == GO:
        return bool(source.field(function, "result"))
    if function.type == "function_item":
        return bool(source.field(function, "return_type"))
    if function.type == "arrow_function" and body.type != "statement_block":
        return True
    returns = source.within(body, "return_statement")
    return any(_RETURNS_VALUE.match(source.text(one)) for one in returns)


def may_assert(file: SourceFile, calls: list[Call], *, in_production: bool = False) -> bool:
    """Whether calls lead to an assertion in test code, or to a helper that cannot be found.

    With `in_production`, the checks that any code makes count too.
    """
    pending = [(file, call) for call in calls]
    seen = set(pending)
    while pending:
        caller, call = pending.pop()
        homes = homes_of(caller, call.name)
        is_unseen = not homes and call.name not in caller.fact(functions)
        if call.is_suspected and is_unseen and not file.index.is_partial:
            return True
        for home in dict.fromkeys(
            [caller, *(home for home, is_test in homes if is_test or in_production)]
        ):
            for function in home.fact(functions).get(call.name, ()):
                if not in_production and Role.TEST not in home.roles_at(function.row):
                    continue
                if function.asserts:
                    return True
                fresh = [(home, one) for one in function.calls if (home, one) not in seen]
                seen.update(fresh)
                pending += fresh
    return False


def only_computes(file: SourceFile, name: str) -> bool:
    """Whether a name is a production function that returns a value, and has no way to object."""
    match homes_of(file, name):
        case [(home, False)] if _may_return(home, name):
            found = home.fact(functions).get(name, [])
            if found and all(one.returns_value for one in found):
                return not may_assert(home, [Call(name, is_suspected=True)], in_production=True)
    return False


def _may_return(file: SourceFile, name: str) -> bool:
    """A glance at the function's text, which spares its file a second parse."""
    sign = _SIGN_OF_A_RESULT.get(file.language)
    return sign is None or any(
        sign.search("\n".join(file.lines[one.first_row - 1 : one.last_row]))
        for one in file.definitions
        if one.name == name
    )


def homes_of(file: SourceFile, name: str) -> list[tuple[SourceFile, bool]]:
    """The files in view that define a function, and whether it is test code there."""
    return [
        (home, Role.TEST in home.roles_at(row))
        for home in _in_view(file)
        for row in _function_rows(home).get(name, ())
    ]


@once
def _function_rows(file: SourceFile) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for definition in file.definitions:
        if definition.kind in (Kind.FUNCTION, Kind.METHOD):
            rows[definition.name].append(definition.span.row)
    return dict(rows)


@once
def _in_view(file: SourceFile) -> list[SourceFile]:
    """The file, those whose names it gets unasked, its imports, and what they re-export."""
    index = file.index
    paths = [file.path, *_targets(file)]
    if file.language == GO:
        paths.append(file.folder)
        paths = [join(folder, name) for folder in paths for name in index.children(folder)]
    elif file.language == PYTHON:
        paths += index.above(file.folder, "conftest.py")
    files = [one for one in map(index.file, paths) if one and one.language == file.language]
    barrels = [
        one for one in files if one.name.partition(".")[0] in _BARRELS and file.language != GO
    ]
    files += filter(None, (index.file(path) for barrel in barrels for path in _targets(barrel)))
    return list(dict.fromkeys(files))


def _targets(file: SourceFile) -> list[str]:
    return [one.target for one in file.imports if one.target is not None]
