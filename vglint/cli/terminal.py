"""Printing, with colour and progress only where a person is watching."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from vglint.model.text import printable

if TYPE_CHECKING:
    from vglint.engine.store import Progress

_PROGRESS_DELAY = 0.5
_PROGRESS_INTERVAL = 0.1


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or _is_terminal(stream)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def write(stream: TextIO, segments: Iterable[tuple[str, str]]) -> None:
    """Write pairs of text and style."""
    if wants_colour(stream):
        from rich.style import Style

        stream.write("".join(Style.parse(style or "none").render(text) for text, style in segments))
    else:
        stream.write("".join(text for text, _ in segments))
    stream.flush()


def complain(message: str, level: str = "error") -> None:
    style = "bold red" if level == "error" else "bold yellow"
    write(sys.stderr, [(f"vglint: {level}:", style), (f" {printable(message)}\n", "")])


def is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def agrees(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    """A bar on standard error that appears only once the work has proved slow."""
    if not _is_terminal(sys.stderr):
        yield None
        return
    next_draw = time.monotonic() + _PROGRESS_DELAY
    bar = None

    def show(done: int, total: int) -> None:
        nonlocal bar, next_draw
        if time.monotonic() < next_draw:
            return
        if bar is None:
            from rich import console, progress

            # No refresh thread: workers may still be forked.
            bar = progress.Progress(
                console=console.Console(stderr=True), transient=True, auto_refresh=False
            )
            bar.add_task("Parsing")
            bar.start()
        bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
        next_draw = time.monotonic() + _PROGRESS_INTERVAL

    try:
        yield show
    finally:
        if bar is not None:
            bar.stop()
