"""What a session remembers about its edits: ids and digests, never content."""

from pathlib import Path

from msgspec import Struct

from vglint.journal.session import Session, Slot


class Baseline(Struct):
    """A project as a request began."""

    root: str
    head: str | None
    standing: list[str]
    """The identities of what was already wrong beyond `head`, each as often as it occurred."""
    dirty: dict[str, str]
    """The content id of each file that differed from `head`. Their facts are in the cache."""
    config: str
    """A digest of the project's config."""
    is_partial: bool
    """Project rules were left out, so `standing` may lack their findings."""


BASELINE: Slot[Baseline | None] = Slot("baseline", Baseline | None, None)
ASKED: Slot[frozenset[str]] = Slot("asked", frozenset[str], frozenset())
"""The findings that were put to the user."""
APPROVED: Slot[frozenset[str]] = Slot("approved", frozenset[str], frozenset())
"""Those of them whose edit then went ahead."""
HAS_SEARCHED: Slot[bool] = Slot("has-searched", bool, False)
HAS_STOPPED: Slot[bool] = Slot("has-stopped", bool, False)
RAISED: Slot[dict[str, tuple[str, str]]] = Slot("raised", dict[str, tuple[str, str]], {})
"""The rule and path of each finding whose outcome is not yet recorded."""


def baseline_of(session: Session, root: Path) -> Baseline | None:
    """None unless the request began in that project."""
    baseline = session.get(BASELINE)
    return baseline if baseline and baseline.root == str(root) else None
