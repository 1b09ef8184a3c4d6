"""Summaries and facts: from memory, else from the cache, else from a parse."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from vglint.engine.summarise import Job, summarise
from vglint.engine.workers import run_jobs
from vglint.index.cache import Cache
from vglint.index.environment import InstalledFile
from vglint.index.index import MOST_SEARCHED, SourceFile
from vglint.index.summary import Summary
from vglint.languages.registry import source_of
from vglint.model.memo import once
from vglint.model.text import decode, digest
from vglint.snapshot.base import blob_id
from vglint.syntax.dialects import DIALECTS, UNKNOWN
from vglint.syntax.facts import Fact, UnreadError
from vglint.syntax.parsing import TIMED_OUT, ParseTimeoutError
from vglint.syntax.source import Source

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Told how many files are parsed, and how many there are to parse."""

_SUMMARY = msgspec.msgpack.Decoder(Summary)
_AS_TEST = ".test"
# Rules tend to ask one file for several facts in a row, and one parse serves them all.
_MOST_SOURCES = 8
_SPARE_SUMMARIES = 200


class SummaryStore:
    """Keyed by content, so the indexes of several snapshots can share one."""

    def __init__(self, cache: Cache, jobs: int = 1, progress: Progress | None = None) -> None:
        self.cache = cache
        self._jobs = jobs
        self._progress = progress
        self._summaries: dict[str, Summary] = {}
        self._facts: dict[tuple[str, Fact[Any]], Any] = {}
        self._kept = 0
        self._recent_sources: dict[str, Source] = {}

    def preload(self, files: Iterable[SourceFile], seconds: float = math.inf) -> bool:
        """Summarise files together, so that the work spreads over cores. False if time ran out."""
        deadline = time.monotonic() + seconds
        jobs: dict[str, Job] = {}
        for file in files:
            key = _summary_key(file, file.looks_like_a_test)
            if isinstance(key, str) and key not in jobs and not self._recall(key):
                data = _read(file)
                if isinstance(data, bytes):
                    jobs[key] = _job(file, key, data, file.looks_like_a_test)
        if len(jobs) == 1:
            self._summarise_alone(*jobs.values())
            return True
        for done, (key, encoded) in enumerate(run_jobs(list(jobs.values()), self._jobs), start=1):
            self._keep(key, encoded)
            if self._progress:
                self._progress(done, len(jobs))
            if done < len(jobs) and time.monotonic() > deadline:
                return False
        return True

    def trim(self, current: Iterable[str]) -> None:
        """Each edit leaves a summary behind. Now and then, only those of these content ids stay."""
        if len(self._summaries) > self._kept + _SPARE_SUMMARIES:
            ids = set(current)
            self._summaries = {k: v for k, v in self._summaries.items() if _id_in(k) in ids}
            self._facts = {k: v for k, v in self._facts.items() if _id_in(k[0]) in ids}
            self._kept = len(self._summaries)

    def summary(self, file: SourceFile, as_test: bool) -> Summary:
        key = _summary_key(file, as_test)
        if isinstance(key, Summary):
            return key
        if not self._recall(key):
            data = _read(file)
            if isinstance(data, Summary):
                return data
            self._summarise_alone(_job(file, key, data, as_test))
        return self._summaries[key]

    def fact(self, file: SourceFile, fact: Fact[T]) -> T:
        summary, key = file.summary, _content_key(file)
        if not isinstance(key, str) or summary.unread or fact.name in summary.crashes:
            raise UnreadError

        def load() -> Source:
            data = _read(file)
            if isinstance(data, Summary):
                raise UnreadError
            return file.source_of(decode(data))

        return self._fact(key, fact, summary.facts.get(fact.name), load)

    def installed_fact(self, file: InstalledFile, fact: Fact[T]) -> T:
        environment = file.environment

        def load() -> Source:
            if (text := environment.read(file.path)) is None:
                raise UnreadError
            return source_of(text, DIALECTS[file.dialect])

        key = digest(environment.location(file.path), str(environment.stamp(file.path)))
        return self._fact(key, fact, None, load)

    def _fact(self, key: str, fact: Fact[T], kept: Raw | None, load: Callable[[], Source]) -> T:
        if (key, fact) not in self._facts:
            encoded = kept or self.cache.get(f"{key}:{fact.name}") or self._gather(key, fact, load)
            self._facts[key, fact] = encoded if fact.is_bulky else fact.decoder.decode(encoded)
        held = self._facts[key, fact]
        value: T = fact.decoder.decode(held) if fact.is_bulky else held
        return value

    def _gather(self, key: str, fact: Fact[Any], load: Callable[[], Source]) -> bytes:
        source = self._recent_sources.get(key) or load()
        self._hold(key, source)
        try:
            encoded = msgspec.msgpack.encode(fact(source))
        except (ParseTimeoutError, RecursionError):
            raise UnreadError from None
        self.cache.put(f"{key}:{fact.name}", encoded)
        return encoded

    def _summarise_alone(self, job: Job) -> None:
        """Such a file has probably just been edited, and more will be asked of its tree."""
        ((summary, source),) = summarise([job], defers=True)
        self._keep(job.key, msgspec.msgpack.encode(summary))
        if source:
            self._hold(job.key.removesuffix(_AS_TEST), source)

    def _hold(self, key: str, source: Source) -> None:
        self._recent_sources[key] = source
        if len(self._recent_sources) > _MOST_SOURCES:
            self._recent_sources.pop(next(iter(self._recent_sources))).memo.clear()

    def _recall(self, key: str) -> bool:
        if key not in self._summaries and (encoded := self.cache.get(key)):
            self._summaries[key] = _SUMMARY.decode(encoded)
        return key in self._summaries

    def _keep(self, key: str, encoded: bytes) -> None:
        summary = self._summaries[key] = _SUMMARY.decode(encoded)
        if summary.unread != TIMED_OUT and not summary.crashes:
            self.cache.put(key, encoded)


def _id_in(key: str) -> str:
    return key.partition(".")[0]


@once
def _content_key(file: SourceFile) -> str | Summary:
    """The file's key, or the summary that says why it has none."""
    snapshot, limit = file.index.snapshot, file.index.settings.max_file_size
    if snapshot.size(file.path) > max(limit, MOST_SEARCHED):
        return Summary(unread=f"it is larger than {max(limit, MOST_SEARCHED):,} bytes")
    try:
        kind = f"over-{limit}" if _is_too_large(file) else file.dialect
        # Where the index has no id, asking again gives the reason.
        return f"{file.index.content_id(file.path) or snapshot.content_id(file.path)}.{kind}"
    except OSError as error:
        return _unreadable(error)


def _is_too_large(file: SourceFile) -> bool:
    """To parse. A search for secrets has its own limit."""
    is_over = file.index.is_too_large(file.path)
    return is_over and file.dialect != UNKNOWN.name


def _summary_key(file: SourceFile, as_test: bool) -> str | Summary:
    key = _content_key(file)
    return key + _AS_TEST if as_test and isinstance(key, str) else key


def _job(file: SourceFile, key: str, data: bytes, as_test: bool) -> Job:
    settings = file.index.settings
    if _is_too_large(file):
        reason = f"it is larger than `max-file-size` ({settings.max_file_size:,} bytes)"
        return Job(key, data, UNKNOWN, settings.parse_timeout, False, reason)
    return Job(key, data, DIALECTS[file.dialect], settings.parse_timeout, as_test)


def _read(file: SourceFile) -> bytes | Summary:
    """The bytes that the file's key stands for, or the summary that says why they are gone."""
    snapshot = file.index.snapshot
    try:
        data = snapshot.read(file.path)
    except OSError as error:
        return _unreadable(error)
    # Otherwise the new bytes' summary would be cached under the old bytes' key.
    if not str(_content_key(file)).startswith(f"{blob_id(data, snapshot.repository)}."):
        return Summary(unread="it changed during the scan")
    return data


def _unreadable(error: OSError) -> Summary:
    return Summary(unread=f"it cannot be opened ({str(error.strerror).lower()})")
