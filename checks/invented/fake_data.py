from collections.abc import Iterator

from vglint.api import Diagnostic, Node, Related, Source, SourceFile, file_rule

from ._fakes import context, syntax, words
from ._fakes.clues import Clue, Sign, clues
from ._fakes.flow import Trail, follow


def _unless_file_says_so(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    return None if words.states_purpose(file.path) else diagnostic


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
    A value counts as made up by its text (John Doe, lorem ipsum, 123 Main St), its name
    (`mockUsers`, `get_fake_orders()`), a comment or log line that says so, or by being a random
    measurement under a comment such as "simulate". Plausible data with none of these signs is
    missed, and the words are English. It is reported where it is returned, sent, rendered or put
    in a component's state: once for each fallback, and otherwise once for each value.

    Files, folders, types and functions that are named for demos, previews, seeds, mocks and the
    like are exempt, as is code behind a switch such as `if demo_mode`. Values are followed through
    variables within one file; from other files, only names count.
    """
    reported: set[object] = set()
    for clue in clues(source):
        for trail in follow(source, clue):
            places = (*trail.hops, trail.use)
            failure = next((one for one in places if context.follows_failure(source, one)), None)
            is_fallback = trail.is_default or failure is not None
            if not _is_convincing(source, clue, trail, is_fallback) or any(
                context.is_intended(source, place) for place in places
            ):
                continue
            identities = _identities(source, clue, trail.use, failure)
            if reported.isdisjoint(identities):
                yield _diagnostic(source, clue, trail.use, is_fallback)
            reported |= identities


def _is_convincing(source: Source, clue: Clue, trail: Trail, is_fallback: bool) -> bool:
    if trail.stands_alone and not is_fallback:
        return False
    if clue.sign is Sign.DOUBTFUL_NAME:
        return is_fallback
    if clue.sign is Sign.TEXT:
        return is_fallback or trail.in_record
    if clue.sign is Sign.WEAK_TEXT:
        return trail.in_record
    if clue.sign is Sign.RANDOM:
        names = trail.labels or [next(context.owner_names(source, clue.node), "")]
        is_measured = any(map(words.names_measurement, names))
        return is_measured and not any(map(words.is_chance_by_design, names))
    return True


def _identities(source: Source, clue: Clue, use: Node, failure: Node | None) -> set[object]:
    """Many fields of one record, or many uses of one value, are one thing to mend."""
    if failure is not None:
        return {use, syntax.block_around(source, failure)}
    origin = source.text(clue.node) if clue.sign is Sign.NAME else clue.node
    return {origin, syntax.block_around(source, use)}


def _diagnostic(source: Source, clue: Clue, use: Node, is_fallback: bool) -> Diagnostic:
    if use.type.endswith("identifier"):
        held = "random numbers" if clue.sign is Sign.RANDOM else "made-up data"
        subject = f"`{source.text(use)}`, which gives {held},"
    else:
        subject = "a random number" if clue.sign is Sign.RANDOM else "made-up data"
    if is_fallback:
        message = f"{subject} stands in for a failed or missing result"
        fix = "pass the error on, or show that there is no data"
    else:
        message = f"{subject} is served as if it were real"
        fix = "use the real source, or fail with a clear error until there is one"
    origin = Related(source.span(clue.node), "it is made up here")
    return Diagnostic(source.span(use), message, fix, () if use == clue.node else (origin,))
