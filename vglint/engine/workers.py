"""Summarising many files, on all cores when there is enough work to pay for them."""

import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from vglint.engine.summarise import summarise
from vglint.languages.dialects import Dialect

# Starting a worker costs about as much as summarising this much source.
_BYTES_PER_WORKER = 150_000
_BYTES_PER_BATCH = 60_000


class Job(NamedTuple):
    key: str
    data: bytes
    dialect: Dialect
    parse_seconds: float
    as_test: bool


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_job(job: Job) -> bytes:
    """The encoded summary."""
    return msgspec.msgpack.encode(summarise(job.data, job.dialect, job.parse_seconds, job.as_test))


def run_jobs(jobs: Sequence[Job], most_workers: int) -> Iterator[tuple[str, bytes]]:
    """Each job's key and encoded summary, in any order."""
    left = {job.key: job for job in jobs}
    workers = min(most_workers, len(jobs), sum(len(job.data) for job in jobs) // _BYTES_PER_WORKER)
    if workers > 1:
        for key, encoded in _run_in_pool(jobs, workers):
            del left[key]
            yield key, encoded
    for key, job in left.items():
        yield key, run_job(job)


def _run_in_pool(jobs: Sequence[Job], workers: int) -> Iterator[tuple[str, bytes]]:
    """Stops early if a worker dies or cannot start; the caller does what is left."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    # Forked workers inherit the loaded rules; elsewhere forking is unsafe or missing.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    try:
        pool = ProcessPoolExecutor(workers, context, initializer=_prepare_worker)
    except (OSError, NotImplementedError):
        return
    try:
        for future in as_completed([pool.submit(_run_batch, batch) for batch in _batches(jobs)]):
            yield from future.result()
    except (BrokenExecutor, OSError):
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    gc.disable()


def _run_batch(batch: list[Job]) -> list[tuple[str, bytes]]:
    return [(job.key, run_job(job)) for job in batch]


def _batches(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Largest files first, so that no worker is left with a long one at the end."""
    batch: list[Job] = []
    size = 0
    for job in sorted(jobs, key=lambda job: -len(job.data)):
        batch.append(job)
        size += len(job.data)
        if size >= _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
