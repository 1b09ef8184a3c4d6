"""Telling a command's options from its operands, as getopt would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vglint.shell.command import Word

_SHORTEST_ABBREVIATION = len("--ab")


@dataclass
class Options:
    given: list[tuple[str, Word | None]] = field(default_factory=list)
    operands: list[Word] = field(default_factory=list)
    dashes_at: int | None = None
    """How many operands come before `--`."""

    @property
    def texts(self) -> list[str]:
        """Of the operands."""
        return [word.text for word in self.operands]

    def has(self, names: str) -> bool:
        """Whether any of these options, parted by spaces, is given, whole or abbreviated."""
        return any(
            name == given or (len(given) >= _SHORTEST_ABBREVIATION and name.startswith(given))
            for given, _ in self.given
            for name in names.split()
        )

    def values(self, names: str) -> list[Word]:
        return [value for given, value in self.given if value and given in names.split()]


def parse_options(
    words: Sequence[Word], valued: str = "", *, attached: str = "", in_front: bool = False
) -> Options:
    """`valued` options take a value, and `attached` ones may, but only in the same word.

    With `in_front`, the first operand ends the options.
    """
    options, rest = Options(), iter(words)
    takes_value, may_take_value = valued.split(), attached.split()
    for word in rest:
        if word.text == "--":
            options.dashes_at = len(options.operands)
            options.operands += rest
        elif word.text.startswith("--"):
            name, equals, text = word.text.partition("=")
            following = next(rest, None) if name in takes_value and not equals else None
            options.given.append((name, word._replace(text=text) if equals else following))
        elif word.text.startswith("-") and word.text != "-":
            options.given += _cluster(word, rest, takes_value, may_take_value)
        else:
            options.operands += [word, *rest] if in_front else [word]
    return options


def _cluster(
    word: Word, rest: Iterator[Word], takes_value: list[str], may_take_value: list[str]
) -> Iterator[tuple[str, Word | None]]:
    for end, letter in enumerate(word.text[1:], start=2):
        name = f"-{letter}"
        if name in takes_value or name in may_take_value:
            if tail := word.text[end:]:
                yield name, word._replace(text=tail)
            else:
                yield name, next(rest, None) if name in takes_value else None
            return
        yield name, None
