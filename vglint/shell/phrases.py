"""Recognising a tool's subcommands from a table.

A phrase is a program, the subcommands that follow it, and options that it must have or, after
`!`, must lack: `docker compose down -v|--volumes`. `|` parts alternatives and `*` is a wildcard.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from vglint.shell.command import Command

_REHEARSALS = ("--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--dry-run=true")
_RUN_INSTALLED_TOOLS = ("pnpm", "yarn", "bun")


class Phrases:
    def __init__(self, table: str) -> None:
        """One phrase a line."""
        self._table = table

    @cached_property
    def _by_program(self) -> dict[str, list[list[str]]]:
        phrases: dict[str, list[list[str]]] = {}
        for programs, *parts in map(str.split, self._table.strip().splitlines()):
            for program in programs.split("|"):
                phrases.setdefault(program, []).append(parts)
        return phrases

    def match(self, command: Command) -> bool:
        texts = command.texts
        if command.program in _RUN_INSTALLED_TOOLS and texts and self._match(texts[0], texts[1:]):
            return True
        return self._match(command.program, texts)

    def _match(self, program: str, texts: Sequence[str]) -> bool:
        phrases = self._by_program.get(program, ())
        return any(_fits(parts, texts) for parts in phrases) and not only_shows(texts)


def only_shows(texts: Sequence[str]) -> bool:
    """Whether the arguments ask for help or a dry run."""
    asks_for_help = "--help" in texts or "-help" in texts or [*texts[-1:]] in (["-h"], ["help"])
    return asks_for_help or any(text in _REHEARSALS for text in texts)


def _fits(parts: list[str], texts: Sequence[str]) -> bool:
    verbs = [part for part in parts if part[0] not in "-!"]
    return _begins_with(verbs, texts) and all(
        any(_is_option(text, part.lstrip("!")) for text in texts) != (part[0] == "!")
        for part in parts
        if part[0] in "-!"
    )


def _begins_with(verbs: list[str], texts: Sequence[str]) -> bool:
    """A word after an option may be that option's value, so it may be passed over."""
    reached, may_be_value = {0}, False
    for text in texts:
        if len(verbs) in reached:
            break
        if not text.startswith(("-", "+")):
            moved = {at + 1 for at in reached if _is_one_of(text, verbs[at])}
            reached = moved | reached if may_be_value else moved
        may_be_value = text.startswith("-") and "=" not in text
    return len(verbs) in reached


def _is_one_of(text: str, patterns: str) -> bool:
    return any(fnmatchcase(text, pattern) for pattern in patterns.split("|"))


def _is_option(text: str, names: str) -> bool:
    is_cluster = text[:1] == "-" and text[1:].isalpha() and len(text) <= len("-abc")
    spellings = [f"-{letter}" for letter in text[1:]] if is_cluster else []
    return any(_is_one_of(one, names) for one in (text.removesuffix("=true"), *spellings))
