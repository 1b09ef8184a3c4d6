"""What a session remembers about its edits: ids and digests, never content."""

from pathlib import Path

from msgspec import Struct

from vglint.journal.session import Session, Slot
from vglint.snapshot.reflog import Stretch


class OpenRequest(Struct):
    """The agent's work that is being followed. It lasts from a prompt until a stop judges it."""

    began: float
    roots: list[str]
    """The worktrees and projects that have a baseline, in the order that they were entered."""
    home: str
    """The folder that the request began in."""
    busy_until: float
    """What changes later than this, and before the next prompt, is the user's own work."""
    is_judged: bool = False
    prompted: float = 0.0
    """When the latest prompt came. It is later than `began` after an interruption."""


class Baseline(Struct):
    """A worktree or project before the agent's work in it."""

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
    mark: str = ""
    """Where HEAD's reflog stood."""
    committed: list[Stretch] = []
    """A copy of what the reflog shows, since a worktree takes its reflog with it when it goes."""


REQUEST: Slot[OpenRequest | None] = Slot("request", OpenRequest | None, None)
BASELINES: Slot[dict[str, Baseline]] = Slot("baselines", dict[str, Baseline], {})
ASKED: Slot[frozenset[str]] = Slot("asked", frozenset[str], frozenset())
"""The findings that were put to the user."""
APPROVED: Slot[frozenset[str]] = Slot("approved", frozenset[str], frozenset())
"""Those of them whose edit then went ahead."""
TOLD: Slot[frozenset[str]] = Slot("told", frozenset[str], frozenset())
"""The findings that a stop has raised."""
NOTED: Slot[frozenset[str]] = Slot("noted", frozenset[str], frozenset())
"""The notes that the agent has heard. Each is said once a session."""
HAS_SEARCHED: Slot[bool] = Slot("has-searched", bool, False)
RAISED: Slot[dict[str, tuple[str, str]]] = Slot("raised", dict[str, tuple[str, str]], {})
"""The rule and path of each finding whose outcome is not yet recorded."""


def baseline_of(session: Session, root: Path) -> Baseline | None:
    """None unless the request has worked in that project."""
    return session.get(BASELINES).get(str(root))


def store(session: Session, baseline: Baseline) -> None:
    session.update(BASELINES, lambda known: known | {baseline.root: baseline})
