"""What was seen, what follows from it, and what could not be found out."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile

from vglint.model.text import decode
from vglint.secrets.redaction import redact
from vglint.system.processes import run_limited

# A user name or a query can be a credential of no known shape.
_URL = re.compile(r"(?<=://)(?:[^\s/]*@|[^\s/:]*:\D\S*@)?([^\s?#]*)(?:[?#][^\s'\"`]*)?")
_MOST_CHARACTERS = 300


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    GAP = "gap"


class GapError(Exception):
    """Some evidence cannot be had, and the message says why."""


class Evidence:
    """All its text is free of credentials."""

    def __init__(self, seconds: float) -> None:
        self.facts: list[str] = []
        self.inferences: list[str] = []
        self.gaps: list[str] = []
        self._is_contradicted = False
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def saw(self, fact: str) -> None:
        self.facts.append(_shown(fact))

    def supports(self, inference: str) -> None:
        self.inferences.append(_shown(inference))

    def contradicts(self, inference: str) -> None:
        self._is_contradicted = True
        self.inferences.append(_shown(inference))

    def lacks(self, gap: str) -> None:
        self.gaps.append(_shown(gap))

    @property
    def verdict(self) -> Verdict:
        if self._is_contradicted:
            return Verdict.FAIL
        return Verdict.PASS if self.inferences and not self.gaps else Verdict.GAP

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except GapError as error:
            self.lacks(str(error))

    @property
    def seconds_left(self) -> float:
        return max(self._end - time.monotonic(), 0.001)

    def overdue(self, subject: str) -> GapError:
        return GapError(f"{subject} did not answer within {self._seconds:g} s; raise --timeout")

    def output_of(self, command: Sequence[str], variables: Mapping[str, str]) -> str:
        """Runs a command in the time that is left, with no terminal to prompt on."""
        name = f"`{' '.join(command[:2])}`"
        environment = {**os.environ, **variables}
        with TemporaryFile() as out, TemporaryFile() as err:
            try:
                status = run_limited(command, Path.cwd(), self.seconds_left, environment, out, err)
            except TimeoutError:
                raise self.overdue(name) from None
            except OSError as error:
                raise GapError(f"cannot run `{command[0]}`: {error.strerror}") from None
            stream = err if status else out
            stream.seek(0)
            text = decode(stream.read())
        if status:
            raise GapError(f"{name} failed: {text.strip() or f'exit code {status}'}")
        return text


def _shown(text: str) -> str:
    line = " ".join(_URL.sub(r"\1", redact(text)).split())
    return line if len(line) <= _MOST_CHARACTERS else line[:_MOST_CHARACTERS] + "..."
