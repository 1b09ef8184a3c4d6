"""Judging an event once, where a host hands it to several of vglint's hooks.

Copilot and Cursor run the user's hooks, the project's and Claude Code's. Which of those are
trusted and switched on cannot be told from here, so the first to be called takes the event.
"""

from vglint.guard.catalog import Profile
from vglint.guard.events import Event
from vglint.journal.session import Session, Slot
from vglint.model.text import digest

_MOST_KEPT = 32
_TAKEN: Slot[dict[str, Profile]] = Slot("taken", dict[str, Profile], {})


def is_taken(session: Session, event: Event, profile: Profile) -> bool:
    """A hook whose profile does more than the first one's judges it as well."""
    if not event.identity:
        return False
    key, earlier = digest(event.moment, event.identity), []

    def take(taken: dict[str, Profile]) -> dict[str, Profile]:
        earlier.append(key in taken and taken[key].includes(profile))
        return taken if earlier[0] else dict([*taken.items(), (key, profile)][-_MOST_KEPT:])

    session.update(_TAKEN, take)
    return earlier[0]
