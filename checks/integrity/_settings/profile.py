"""All that one tool is told on one side of a change."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from vglint.api import Index

from .values import Item, Value

Sections = Iterable[tuple[str, Value]]
"""Tables of settings, each with the files or modules that it is for; "" is all of them."""


class Key(NamedTuple):
    scope: str
    name: str


TOP = Key("", "")


class Lapse(NamedTuple):
    """One way in which a check got weaker."""

    path: str
    row: int
    message: str
    help: str
    removed: str = ""
    """A word whose arrival in another file would make this a move."""
    added: str = ""
    """A word whose departure from another file would."""


class Knob(Protocol):
    """A kind of setting."""

    def words(self, value: Value) -> Iterable[Value]: ...

    def lapse(self, key: Key, before: "Profile", after: "Profile") -> Lapse | None: ...


def whole(root: Value) -> Sections:
    return [("", root)]


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    homes: Mapping[str, str]
    """Patterns of file names, and the dotted path of the tool's table in those files."""
    knobs: Mapping[str, Knob]
    """By dotted path. Paths with spaces between them are one setting."""
    sections: Callable[[Value], Sections] = whole
    presets: str = "extends"
    """The paths of the keys that bring in settings from elsewhere."""
    is_per_file: bool = False
    """Whether two files in one folder are separate configurations."""
    is_always_on: bool = False
    """Whether it was checking already before it had any settings."""


@dataclass
class Profile:
    tool: Tool
    index: Index
    folder: str
    settings: dict[Key, list[Item]] = field(default_factory=dict)
    knobs: dict[Key, Knob] = field(default_factory=dict)
    places: dict[Key, Item] = field(default_factory=dict)
    """Where each setting starts, and under the name "" each section."""
    presets: set[str] = field(default_factory=set)

    def read(self, root: Value, path: str) -> None:
        for scope, section in ((s, one) for s, one in self.tool.sections(root) if one.table):
            for start in (Key(scope, ""), TOP):
                self.places.setdefault(start, Item("", path, section.row))
            for name, value in _found(section, self.tool.presets):
                self.presets.update(f"{name} {text}" for text in value.texts)
            for patterns, knob in self.tool.knobs.items():
                for name, value in _found(section, patterns):
                    key = Key(scope, name)
                    words = (Item(one.text, path, one.row) for one in knob.words(value))
                    self.settings.setdefault(key, []).extend(words)
                    self.knobs[key] = knob
                    self.places[key] = Item("", path, value.row)

    def place(self, key: Key) -> Item:
        """Where a setting is, or else the section that lacks it."""
        return self.places.get(key) or self.places.get(Key(key.scope, "")) or self.places[TOP]

    def texts(self, name: str, scope: str = "") -> list[str]:
        return [item.text for item in self.settings.get(Key(scope, name), ())]

    def has(self, scope: str) -> bool:
        return not scope or Key(scope, "") in self.places

    def title(self, key: Key) -> str:
        return f"{self.tool.name}'s `{key.name}`" + (f" for `{key.scope}`" if key.scope else "")


def lapses_between(before: Profile, after: Profile) -> Iterator[Lapse]:
    """A line that speaks for several scopes counts once."""
    seen = set()
    for key, knob in (before.knobs | after.knobs).items():
        old, new = (side.texts(key.name, key.scope) for side in (before, after))
        is_same = old == new and (key in before.knobs) == (key in after.knobs)
        if is_same or not after.has(key.scope):
            continue
        if (lapse := knob.lapse(key, before, after)) and (lapse.row, key.name) not in seen:
            seen.add((lapse.row, key.name))
            yield lapse


def _found(section: Value, patterns: str) -> Iterator[tuple[str, Value]]:
    spellings = patterns.split()
    for pattern in spellings:
        for name, value in section.find(pattern):
            yield name if "*" in pattern else spellings[0], value
