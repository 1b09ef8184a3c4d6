"""What a command would print, for the few whose output can be told without running them."""

import os
import re
from pathlib import Path

from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.options import parse_options
from vglint.shell.words import unescape

TEMPORARY_NAME = "tmp.XXXXXXXXXX"
"""Stands for the name that `mktemp` would choose."""
_CONVERSION = re.compile(r"%[sbd]")


def output_of(command: Command) -> Word | None:
    match command.program, command.texts:
        case "echo", _:
            return _echo(command)
        case "printf", (form, *values) if len(form) * len(values) < 100_000:
            return Word(_printf(unescape(form), values))
        case ("cat", () | ("-",)) | ("tee", _):
            return command.input
        case ("which", (name,)) | ("command", ("-v", name)):
            return Word(f"/usr/bin/{name}")
        case "dirname", (name,) if UNKNOWN not in name:
            return Word(os.path.dirname(name.rstrip("/")) or ".")
    path = _printed_path(command)
    return Word(str(path)) if path else None


def _printed_path(command: Command) -> Path | None:
    match command.program, command.texts:
        case "pwd", _:
            return command.folder
        case ("realpath", (name,)) | ("readlink", ("-f", name)):
            return command.locate(name)
        case "git", ("rev-parse", "--show-toplevel") if command.folder:
            above = (command.folder, *command.folder.parents)
            return next((folder for folder in above if os.path.exists(folder / ".git")), None)
        case "mktemp", _:
            options = parse_options(command.arguments, "-p --suffix")
            parent = [word.text for word in options.values("-p --tmpdir")]
            if options.operands and not options.has("-t --tmpdir"):
                parent.append(os.path.dirname(options.texts[0]))
            return command.locate(os.path.join(*parent or ["/tmp"], TEMPORARY_NAME))
    return None


def _echo(command: Command) -> Word:
    flags = command.texts[0] if command.texts[:1] in (("-e",), ("-n",), ("-ne",)) else ""
    words = command.arguments[bool(flags) :]
    text = " ".join(word.text for word in words)
    source = next((word.source for word in words if word.source), None)
    return Word(unescape(text) if "e" in flags else text, source=source)


def _printf(form: str, values: list[str]) -> str:
    """The format is used again while there are values left."""
    first, *pieces = _CONVERSION.split(form)
    if not pieces or not values:
        return form
    return "".join(
        (first if at % len(pieces) == 0 else "") + value + pieces[at % len(pieces)]
        for at, value in enumerate(values)
    )
