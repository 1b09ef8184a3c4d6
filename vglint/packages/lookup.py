"""Asking about several packages at once, within a time limit, and keeping the answers."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

import httpx2
import msgspec

from vglint.index.cache import cache_folder
from vglint.model.resolution import Dependency
from vglint.model.text import decode, digest
from vglint.packages.addresses import Address
from vglint.packages.protocols import Listing, listing_of, offers
from vglint.system.drafts import drafted

SECONDS = 5
_WORKERS = 8
_KEPT_SECONDS = 24 * 3600
_MOST_BYTES = 64 * 2**20
_MOST_REDIRECTS = 3
_MISSING = (404, 410, 451)
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Question(NamedTuple):
    language: str
    dependency: Dependency
    addresses: tuple[Address, ...]


class Answer(NamedTuple):
    listing: Listing | None = None
    """None, with no `failure`, if every index says that it has no such package."""
    failure: str = ""


class _NoAnswerError(Exception):
    pass


def answers_to(questions: Iterable[Question]) -> dict[Question, Answer]:
    answers = dict.fromkeys(questions, Answer(failure=f"it did not answer within {SECONDS} s"))
    waiting: SimpleQueue[Question] = SimpleQueue()
    done: SimpleQueue[tuple[Question, Answer]] = SimpleQueue()
    deadline = time.monotonic() + SECONDS

    def work() -> None:
        with suppress(Empty):
            while time.monotonic() < deadline:
                question = waiting.get_nowait()
                done.put((question, _answer(question)))

    for question in answers:
        waiting.put(question)
    # The library's time-out is for each read, and a name lookup has none.
    for _ in range(min(_WORKERS, len(answers))):
        Thread(target=work, daemon=True).start()
    with suppress(Empty):
        for _ in range(len(answers)):
            question, answers[question] = done.get(timeout=max(0, deadline - time.monotonic()))
    return answers


def _answer(question: Question) -> Answer:
    """Only a good answer is kept, since a missing package may be published at any moment."""
    language, dependency, addresses = question
    key = digest(
        language, dependency.name, dependency.version, *(_without_login(one) for one in addresses)
    )
    path = cache_folder() / "packages" / f"{key}.json"
    with suppress(OSError, msgspec.DecodeError):
        if time.time() - path.stat().st_mtime < _KEPT_SECONDS:
            return Answer(msgspec.json.decode(path.read_bytes(), type=Listing))
    answer = _ask(question)
    if answer.listing and offers(language, answer.listing, dependency.version):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafted(path, msgspec.json.encode(answer.listing)) as draft:
                draft.replace(path)
    return answer


def _without_login(address: Address) -> str:
    return address.url.rpartition("@")[2]


def _ask(question: Question) -> Answer:
    language, dependency, addresses = question
    best = Answer()
    for address in addresses:
        try:
            listing = listing_of(language, partial(_get, address), dependency)
        except _NoAnswerError as error:
            # To go on would give a private name to the next index.
            return Answer(failure=str(error))
        except _MALFORMED:
            return Answer(failure="its answer is malformed")
        if listing and offers(language, listing, dependency.version):
            return Answer(listing)
        best = Answer(listing or best.listing)
    return best


def _get(address: Address, path: str, media_type: str) -> str | None:
    headers = {"User-Agent": "vglint", "Accept": media_type}
    headers |= {"Authorization": address.authorization} if address.authorization else {}
    try:
        url = first = httpx2.URL(f"{address.url.rstrip('/')}/{path}")
        for _ in range(_MOST_REDIRECTS):
            with httpx2.stream("GET", url, headers=headers, timeout=SECONDS) as response:
                if not response.has_redirect_location:
                    return _body(response)
                url = url.join(response.headers["location"])
            if (url.scheme, url.netloc) != (first.scheme, first.netloc):
                break
    except (OSError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        # The error's own text may quote the address, with its password.
        raise _NoAnswerError(f"it could not be reached ({type(error).__name__})") from None
    raise _NoAnswerError("it redirects elsewhere")


def _body(response: httpx2.Response) -> str | None:
    if response.status_code in _MISSING:
        return None
    if not response.is_success:
        raise _NoAnswerError(f"it answered {response.status_code}")
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise _NoAnswerError("its answer is too large")
    return decode(bytes(body))
