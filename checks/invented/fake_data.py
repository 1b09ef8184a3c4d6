from collections.abc import Iterator

from vglint.api import Diagnostic, Node, Related, Source, SourceFile, file_rule
from vglint.languages.origins import Origin, origin
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds

from .._words import cue_offsets
from . import _made_up as made_up

_DEFAULTS = frozenset({"object_assignment_pattern"})
_MOST_CUES = 2000


def _unless_file_says_so(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    return None if made_up.states_purpose(file.path) else diagnostic


@file_rule("fake-data", group="invented", refine=_unless_file_says_so)
def fake_data(source: Source) -> Iterator[Diagnostic]:
    """Made-up data that production code serves as if it were real.

    ## Why it matters
    A placeholder makes unfinished or broken code look as if it works. As a fallback it is worse:
    the request fails, nobody is told, and users act on customers and figures that do not exist.

    ## Bad
    ```python
    def load_customers(client):
        try:
            return client.get("/customers").json()
        except ConnectionError:
            return [{"name": "John Doe", "email": "john@example.com"}]
    ```

    ## Good
    ```python
    def load_customers(client):
        try:
            return client.get("/customers").json()
        except ConnectionError as error:
            raise CustomersUnavailable from error
    ```

    ## Limits
    It is reported where it is returned, sent, rendered or put in a component's state. A value is
    made up if its text (John Doe, lorem ipsum), its name (`mockUsers`) or a comment says so. With
    no such sign, so are random numbers that stand in for a failure or that fill the result of a
    function which ignores its inputs. Other plausible data is missed.

    Files, types and functions that are named for demos, previews, seeds, mocks and the like are
    exempt, as is code behind a switch such as `if demo_mode`. Values are followed through
    variables within one file; from other files, only names count.
    """
    reported: set[Node | None] = set()
    for served in (one for function in _suspects(source) for one in _served(source, function)):
        is_fallback = made_up.follows_failure(source, served)
        sign = _sign(source, served, is_fallback=is_fallback)
        places = {sign, code.around(source, served, kinds.BLOCKS) if is_fallback else sign}
        if sign and reported.isdisjoint(places) and not made_up.is_asked_for(source, served):
            reported |= places
            yield _diagnostic(source, served, sign, is_fallback=is_fallback)


def _suspects(source: Source) -> list[Node]:
    """The functions in which a telling word stands."""
    listed = code.of(source, kinds.FUNCTIONS)
    offsets = sorted(cue_offsets(source, *made_up.CUES))[:_MOST_CUES]
    return [*filter(None, dict.fromkeys(source.node_at(offset, *listed) for offset in offsets))]


def _served(source: Source, function: Node) -> Iterator[Node]:
    for result in code.results(source, function):
        arms = code.inside(source, result, kinds.CASES) if result.type == "match_expression" else []
        yield from filter(None, [one.child_by_field_name("value") for one in arms] or [result])
    for default in code.inside(source, function, _DEFAULTS):
        yield from code.code_in(default)[-1:]
    for call in code.inside(source, function, kinds.CALLS):
        if has_trait(code.callee(source, call), Trait.REPLIES):
            yield from code.arguments(call)[-1:]


def _sign(source: Source, served: Node, *, is_fallback: bool) -> Node | None:
    """The part of a value that shows it to be made up."""
    parts = [*made_up.parts_of(source, served)]
    is_record = any(one.type in kinds.RECORDS | kinds.FIELDS for one in parts)
    for part in parts:
        if made_up.is_named_so(source, part, is_fallback=is_fallback):
            return part
        if (is_fallback or is_record) and made_up.is_placeholder(source, part):
            return part
    for part in parts:
        is_data = part.type in kinds.RECORDS | kinds.LISTS and made_up.is_written_out(source, part)
        if is_data and made_up.is_admitted(source, part):
            return part
    return served if _is_random(source, served, is_fallback=is_fallback) else None


def _is_random(source: Source, served: Node, *, is_fallback: bool) -> bool:
    is_all_random = origin(source, served) is Origin.RANDOM
    fields = made_up.random_fields(source, served)
    if not (is_all_random or fields):
        return False
    if made_up.is_admitted(source, served):
        return True
    function = code.around(source, served, kinds.FUNCTIONS) or served
    inputs = {*code.parameters(source, function)}
    names = code.inside(source, function.child_by_field_name("body") or function, kinds.NAMES)
    ignores_inputs = bool(inputs) and inputs.isdisjoint(map(source.text, names))
    # One random field is usually an id or a delay.
    return fields > 1 and (ignores_inputs or is_fallback)


def _diagnostic(source: Source, served: Node, sign: Node, *, is_fallback: bool) -> Diagnostic:
    is_random = Origin.RANDOM in origin(source, sign)
    subject = "random data" if is_random else "made-up data"
    if is_fallback:
        message = f"{subject} stands in for a failed or missing result"
        fix = "pass the error on, or show that there is no data"
    else:
        message = f"{subject} is served as if it were real"
        fix = "use the real source, or fail with a clear error until there is one"
    is_here = code.holds(served, sign)
    related = () if is_here else (Related(source.span(sign), "it is made up here"),)
    return Diagnostic(source.span(sign if is_here else served), message, fix, related)
