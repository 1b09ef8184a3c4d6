"""Settings that list what is checked, or what is not."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import eq

from vglint.api import TEXT
from vglint.model.paths import join

from .patterns import covers, is_housekeeping, leaf
from .profile import Key, Lapse, Profile
from .values import Item, Value, words_in

_NOT_WORTH_MEASURING = r"(?<![a-z])(?:(?:conf)?test|spec|example|benchmark|doc|mock)s?(?![a-z])"
_MOST_SHOWN = 3
_LONGEST_SHOWN = 60


def unsplit(text: str) -> list[str]:
    return [text]


@dataclass(frozen=True)
class _Listing:
    covers: Callable[[str, str], bool] = eq
    split: Callable[[str], list[str]] = words_in

    def words(self, value: Value) -> Iterable[Value]:
        for member in value.members:
            words = self.split(member.text) if member.data is not None else [""]
            yield from (Value(word, member.row) for word in words)

    def is_among(self, text: str, others: Iterable[str]) -> bool:
        return any(other and self.covers(other, text) for other in others)


@dataclass(frozen=True)
class Exemptions(_Listing):
    """Looser as it grows."""

    matters: Callable[[str, Profile, Profile], bool] = lambda text, before, after: True
    """Whether an entry takes away something that was checked before."""
    spares_new_scopes: bool = False
    """Whether a new scope is a new check, which may start with any exemptions."""

    def lapse(self, key: Key, before: Profile, after: Profile) -> Lapse | None:
        old, new = (side.texts(key.name, key.scope) for side in (before, after))
        if after.presets - before.presets or old.count("") > new.count(""):
            return None
        if not before.has(key.scope) and (self.spares_new_scopes or is_housekeeping(key.scope)):
            return None
        if key.scope and _code_under([key.scope], after) and not _code_under([key.scope], before):
            return None  # Nothing that was checked is checked less.
        known = self._known(key, before, after)
        added = [
            item
            for item in after.settings.get(key, ())
            if item.text and item.text not in known and not self.is_among(item.text, known)
            if self.matters(item.text, before, after)
        ]
        if not (added := self._without_moves(added, set(old) - set(new))):
            return None
        texts = [item.text for item in added]
        return Lapse(
            added[0].path,
            added[0].row,
            f"{after.title(key)} gains {listed(texts)} (it had {listed(old)})",
            "take that out, and mend what then fails",
            added=texts[0],
        )

    def _known(self, key: Key, before: Profile, after: Profile) -> set[str]:
        """What was exempt here already, or in a scope that has since been renamed."""
        return {
            item.text
            for (scope, name), items in before.settings.items()
            if name == key.name
            if covers(scope, key.scope) or not (after.has(scope) or before.has(key.scope))
            for item in items
        }

    def _without_moves(self, added: list[Item], gone: set[str]) -> list[Item]:
        if self.covers is not covers:
            return added
        leaves = {leaf(text): text for text in gone}
        return [
            item
            for item in added
            if leaf(item.text) not in leaves or covers(item.text, leaves[leaf(item.text)])
            if not any(covers(item.text, text) and covers(text, item.text) for text in gone)
        ]


@dataclass(frozen=True)
class Demands(_Listing):
    """Looser as it shrinks."""

    default: Sequence[str] | None = ()
    """None if everything is checked when it is unset."""
    matters: Callable[[str, Profile, Profile], bool] = lambda text, before, after: True

    def lapse(self, key: Key, before: Profile, after: Profile) -> Lapse | None:
        old, new = self._entries(key, before), self._entries(key, after)
        if old is None or new is None or "" in new or after.presets - before.presets:
            return None
        lost = [text for text in old if text and not self.is_among(text, new)]
        if not (lost := [text for text in lost if self.matters(text, before, after)]):
            return None
        if self.covers is covers and not _leaves_files_out(lost, new, before, after):
            return None
        _, path, row = after.place(key)
        return Lapse(
            path,
            row,
            f"{after.title(key)} loses {listed(lost)} (it now has {listed(new)})",
            "put that back, and mend what then fails",
            removed=lost[0],
        )

    def _entries(self, key: Key, side: Profile) -> Sequence[str] | None:
        if key in side.settings:
            return side.texts(key.name, key.scope)
        return None if side.presets and self.default else self.default


@dataclass(frozen=True)
class Both:
    """A list with entries of either kind, such as patterns that `!` negates."""

    exemptions: Exemptions
    demands: Demands

    def words(self, value: Value) -> Iterable[Value]:
        return self.exemptions.words(value)

    def lapse(self, key: Key, before: Profile, after: Profile) -> Lapse | None:
        return self.exemptions.lapse(key, before, after) or self.demands.lapse(key, before, after)


def _leaves_files_out(
    lost: list[str], kept: Sequence[str], before: Profile, after: Profile
) -> bool:
    """Patterns may differ and still match the same code, or the code may have gone with them."""
    if orphans := _code_under(lost, after):
        return any(not any(covers(pattern, path) for pattern in kept) for path in orphans)
    return not _code_under(lost, before) and not set(map(leaf, lost)) <= set(map(leaf, kept))


def _code_under(patterns: list[str], side: Profile) -> list[str]:
    prefix = join(side.folder, "x")[:-1]
    files = side.index.files.values()
    paths = (
        f.path[len(prefix) :] for f in files if f.language != TEXT and f.path.startswith(prefix)
    )
    return [path for path in paths if any(covers(pattern, path) for pattern in patterns)]


def listed(texts: Sequence[str]) -> str:
    texts = [text for text in dict.fromkeys(texts) if text]
    shown = ", ".join(f"`{text[:_LONGEST_SHOWN]}`" for text in texts[:_MOST_SHOWN])
    more = len(texts) - _MOST_SHOWN
    return f"{shown} and {more} more" if more > 0 else shown or "nothing"


def is_source(pattern: str, *_: Profile) -> bool:
    return not pattern.startswith("!") and not is_housekeeping(pattern)


def _is_production(pattern: str, *_: Profile) -> bool:
    return is_source(pattern) and not re.search(_NOT_WORTH_MEASURING, pattern)


IGNORED = Exemptions()
REQUIRED = Demands()
EXCLUDED = Exemptions(covers, matters=is_source)
UNMEASURED = Exemptions(covers, matters=_is_production)
INCLUDED = Demands(covers, default=None, matters=is_source)
NEGATABLE = Both(
    Exemptions(matters=lambda text, *_: text.startswith("!") and is_source(text.lstrip("!"))),
    INCLUDED,
)
