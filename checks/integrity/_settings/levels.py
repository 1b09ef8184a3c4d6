"""Settings with one value, on a scale from loose to strict."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .profile import Key, Knob, Lapse, Profile
from .values import Value

Rank = Callable[[str], float | None]
"""Higher is stricter; None for a value that it does not know."""


def ladder(*rungs: str) -> Rank:
    """Each rung lists its spellings, the loosest first."""
    return {word: rank for rank, rung in enumerate(rungs) for word in rung.split()}.get


def at_least(text: str) -> float | None:
    return float(text.rstrip("%")) if re.fullmatch(r"\d+(?:\.\d+)?%?", text) else None


def at_most(text: str) -> float | None:
    if text in ("-1", "unlimited"):
        return float("-inf")
    return None if (number := at_least(text)) is None else -number


_NO, _YES = "false 0 no off", "true 1 yes on"
SEVERITY = ladder("off allow none false 0", "info information note hint", "warn warning on 1",
                  "error deny true 2", "forbid")  # fmt: skip


@dataclass(frozen=True)
class Level:
    rank: Rank
    default: str = ""
    """Empty if it varies, as the level of a linter's rule does."""
    follows: str = ""
    """The setting whose value is the default, if that one is set."""

    def words(self, value: Value) -> Iterable[Value]:
        """A level may come with options: `["error", {...}]`, `{ level = "deny" }`."""
        return (value.at("level") if value.table else value).members[:1]

    def lapse(self, key: Key, before: Profile, after: Profile) -> Lapse | None:
        old, new = self._value(key, before), self._value(key, after)
        if not self._is_looser(old, new, key, before, after) or self._has_heir(key, before, after):
            return None
        was_set, is_set = key in before.settings, key in after.settings
        was, now = f"`{old}`" if old else "unset", f"`{new}`" if is_set else "unset"
        _, path, row = after.settings[key][-1] if is_set else after.place(key)
        undo = f"set it back to `{old}`" if was_set else "remove it"
        word = _last_word(key)
        return Lapse(
            path,
            row,
            f"{after.title(key)} goes from {was} to {now}",
            f"{undo}, and mend what then fails",
            removed="" if is_set else word,
            added="" if was_set else word,
        )

    def _value(self, key: Key, side: Profile) -> str | None:
        """What is in force; None if that is decided elsewhere, and empty if by code."""
        for name in (key.name, self.follows):
            if texts := side.texts(name, key.scope) or side.texts(name):
                return texts[-1].lower()
        return None if side.presets or not self.default else self.default

    def _is_looser(
        self, old: str | None, new: str | None, key: Key, before: Profile, after: Profile
    ) -> bool:
        was, now = (None if one is None else self.rank(one) for one in (old, new))
        if after.presets - before.presets and not (
            key in before.settings and key in after.settings
        ):
            return False
        if was is not None and now is not None:
            return now < was
        if old is None and now is not None:
            # Nobody writes the loosest value but to override a stricter one.
            return now == 0 and self.rank is not at_most and bool(after.settings.get(key))
        # A rule may be dropped because a preset has it already.
        is_dropped = new is None and (after.tool.is_always_on or not after.presets)
        return is_dropped and not self.default and self.rank is SEVERITY and bool(was)

    def _has_heir(self, key: Key, before: Profile, after: Profile) -> bool:
        """Whether it only moved to another scope, plugin or group."""
        texts = after.texts(key.name, key.scope)
        word = _last_word(key)
        for other in before.settings if key not in before.settings else ():
            is_twin = other.name.endswith(word) and other not in after.settings
            if is_twin and before.texts(other.name, other.scope) == texts:
                return True
        return self.rank is SEVERITY and any(
            _last_word(other).startswith(word) and self.rank(items[-1].text)
            for other, items in after.settings.items()
            if items and other != key and other not in before.settings
        )


def _last_word(key: Key) -> str:
    return re.split(r"[./]", key.name)[-1]


ON = Level(ladder(_NO, _YES), "false")
"""A check that is off unless it is switched on."""
KEPT_ON = Level(ON.rank, "true")
ON_IF_STRICT = Level(ON.rank, "false", follows="strict")
OFF = Level(ladder(_YES, _NO), "false")
"""A leniency."""
RULE = Level(SEVERITY)
FLOOR = Level(at_least, "0")
CEILING = Level(at_most)


def each(names: str, knob: Knob) -> dict[str, Knob]:
    return dict.fromkeys(names.split(), knob)


@dataclass(frozen=True)
class Switch(Level):
    """An option that takes no value, whatever word follows it."""

    def words(self, value: Value) -> Iterable[Value]:
        return [Value("false" if value.texts == ["false"] else "true", value.row)]


STRICT_OPTION = Switch(ON.rank, "false", follows="strict")
LENIENT_OPTION = Switch(OFF.rank, "false")
