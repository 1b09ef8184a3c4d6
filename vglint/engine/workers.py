"""Summarising many files, on all cores when there is enough work to pay for them."""

import gc
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread, current_thread, main_thread

import msgspec

from vglint.engine.summarise import Job, summarise

# Starting a worker costs about as much as summarising this much source.
_BYTES_PER_WORKER = 150_000
_BYTES_PER_BATCH = 60_000


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_batch(batch: Sequence[Job]) -> list[tuple[str, bytes]]:
    summaries = [msgspec.msgpack.encode(summary) for summary, _ in summarise(batch)]
    return [(job.key, encoded) for job, encoded in zip(batch, summaries, strict=True)]


def run_jobs(jobs: Sequence[Job], most_workers: int) -> Iterator[tuple[str, bytes]]:
    """Each job's key and encoded summary, in any order."""
    left = {job.key: job for job in jobs}
    workers = min(most_workers, len(jobs), sum(len(job.data) for job in jobs) // _BYTES_PER_WORKER)
    if workers > 1:
        for key, encoded in _run_in_pool(jobs, workers):
            del left[key]
            yield key, encoded
    for batch in _batches(list(left.values())):
        yield from run_batch(batch)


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
    with _interrupts_held() as interrupts, suppress(BrokenExecutor, OSError):
        try:
            for future in as_completed([pool.submit(run_batch, one) for one in _batches(jobs)]):
                if interrupts:
                    break
                yield from future.result()
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[list[int]]:
    """Raises Ctrl-C at the end. Earlier it may be lost in a fork, or leave the pool locked."""
    interrupts: list[int] = []
    before = signal.getsignal(signal.SIGINT)
    if before is not signal.default_int_handler or current_thread() is not main_thread():
        yield interrupts
        return
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupts:
        raise KeyboardInterrupt


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    Thread(target=_end_with_parent, daemon=True).start()
    gc.disable()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever, and hold its output open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _batches(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Largest files first, so that no worker is left with a long one at the end."""
    filling: dict[tuple[str, bool], list[Job]] = defaultdict(list)
    sizes: dict[tuple[str, bool], int] = defaultdict(int)
    for job in sorted(jobs, key=lambda job: -len(job.data)):
        filling[job.work].append(job)
        sizes[job.work] += len(job.data)
        if sizes[job.work] >= _BYTES_PER_BATCH:
            del sizes[job.work]
            yield filling.pop(job.work)
    yield from filling.values()
