"""Where the text that a command writes comes from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from vglint.model.text import decode
from vglint.shell.command import Command
from vglint.shell.git_call import git_call
from vglint.shell.options import parse_options
from vglint.shell.outputs import output_of

_FILLERS = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_SILENT = ("", ":", "true", "false")
_READ_NO_OPERAND = ("echo", "printf", "find", "tee")
_MOST_FEEDERS = 32
_MOST_BYTES = 8 * 2**20


class Origin(Enum):
    NOTHING = auto()
    """Emptiness or filler."""
    SPELLED = auto()
    """Just the text that the command line gives."""
    COPIED = auto()
    """Just one other file."""
    COMMITTED = auto()
    """A version that git holds."""
    MADE = auto()
    """A program's output, in which the text and the files may end up."""


class Content(NamedTuple):
    origin: Origin = Origin.MADE
    text: str = ""
    files: tuple[Path, ...] = ()

    def known_text(self) -> str | None:
        if self.origin is Origin.COPIED:
            return readable_text(self.files[0])
        return self.text if self.origin in (Origin.SPELLED, Origin.NOTHING) else None


NOTHING = Content(Origin.NOTHING)
COMMITTED = Content(Origin.COMMITTED)


def readable_text(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _MOST_BYTES:
            return decode(path.read_bytes())
    return None


def spelled(text: str) -> Content:
    return Content(Origin.SPELLED, text) if text.strip() else NOTHING


def copy_of(path: Path | None) -> Content:
    if path is None:
        return Content()
    return NOTHING if str(path) in _FILLERS else Content(Origin.COPIED, files=(path,))


def joined(parts: Sequence[Content]) -> Content:
    parts = [part for part in parts if part.origin is not Origin.NOTHING]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    is_spelled = all(part.origin is Origin.SPELLED for part in parts)
    return Content(
        Origin.SPELLED if is_spelled else Origin.MADE,
        "\n".join(dict.fromkeys(part.text for part in parts)),
        tuple(dict.fromkeys(file for part in parts for file in part.files)),
    )


def printed_by(command: Command) -> Content:
    """What a command gives on its standard output."""
    feeders = [command]
    while len(feeders) < _MOST_FEEDERS and (feeder := _passed_on(feeders[-1])):
        feeders.append(feeder)
    return _own_output(feeders[-1])


def made_by(command: Command) -> Content:
    """All that the command, its pipeline and its substitutions are given."""
    feeders = [command]
    for one in feeders:
        sources = [one.upstream, *(word.source for word in (*one.words, one.input) if word)]
        room = _MOST_FEEDERS - len(feeders)
        feeders += [new for new in dict.fromkeys(sources) if new and new not in feeders][:room]
    texts = (word.text for one in feeders for word in (*one.arguments, one.input) if word)
    files = (file for one in feeders for file in _named_inputs(one))
    return Content(Origin.MADE, " ".join(texts), tuple(dict.fromkeys(files)))


def streamed_into(command: Command) -> Iterator[Path]:
    """The files that its pipeline reads while it runs, rather than before it starts."""
    stage: Command | None = command
    for _ in range(_MOST_FEEDERS):
        if stage:
            yield from _named_inputs(stage)
            stage = stage.upstream


def _passed_on(command: Command) -> Command | None:
    """The command whose output this one only repeats."""
    printed = output_of(command)
    if printed and printed.source and len(printed.text.strip()) == 1:
        return printed.source
    if command.program == "cat" and len(command.arguments) == 1 and command.arguments[0].source:
        return command.arguments[0].source if len(command.texts[0]) == 1 else None
    return command.upstream if _copies_input(command) and not command.input else None


def _copies_input(command: Command) -> bool:
    if command.program == "dd":
        return not any(text.startswith("if=") for text in command.texts)
    is_bare_cat = command.program == "cat" and command.texts in ((), ("-",))
    return is_bare_cat or command.program in ("tee", "sponge")


def _own_output(command: Command) -> Content:
    if command.program in _SILENT:
        return NOTHING
    printed = command.input if _copies_input(command) else output_of(command)
    if printed and printed.is_known:
        return spelled(printed.text)
    call = git_call(command)
    if call and call.verb in ("show", "cat-file") and any(":" in t for t in call.options.texts):
        return COMMITTED
    files = [*_named_inputs(command)]
    copies = _copies_input(command) or command.program in ("cat", "dd")
    if copies and len(files) == 1 and not any(word.is_glob for word in command.arguments):
        return copy_of(files[0])
    is_filler = command.program == "head" and any(str(file) in _FILLERS for file in files)
    return NOTHING if is_filler else made_by(command)


def _named_inputs(command: Command) -> Iterator[Path]:
    """Any operand of a program may be a file that it reads."""
    texts = [one.target.text for one in command.redirects if one.operator == "<"]
    if command.program == "dd":
        texts += (text[3:] for text in command.texts if text.startswith("if="))
    elif command.program not in (*_READ_NO_OPERAND, "sponge"):
        texts += parse_options(command.arguments, "--exclude --ignore").texts
    return filter(None, map(command.locate, texts))
