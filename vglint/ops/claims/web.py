"""One request to the address that the user gave: through no proxy, and following no redirect."""

import base64
import http.client
import string
from contextlib import closing
from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import SplitResult, quote, unquote_to_bytes, urlsplit

from vglint.model.errors import UsageError
from vglint.model.text import decode
from vglint.ops.claims.evidence import Evidence, GapError

_MOST_BYTES = 64 * 2**20
_MISSING = (404, 410)
_WITHHELD = (401, 403, 407, 429)
_CONNECTIONS = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}


class DownError(GapError):
    """The server is not serving. Only a claim about the server itself fails by that."""


class NoSuchPageError(DownError):
    """The server is sure that it has nothing at the address."""


def parse_url(text: str) -> SplitResult:
    """The message leaves the text out, since it may hold a credential."""
    try:
        url = urlsplit(text.strip())
        if url.scheme in _CONNECTIONS and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise UsageError("--url must be http://HOST[:PORT]/PATH, or the same with https")


def ask(evidence: Evidence, url: SplitResult, *, wants_body: bool) -> str:
    """The body, if it is wanted. Raises GapError."""
    shown = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
    outcomes: SimpleQueue[tuple[int, bytes] | Exception] = SimpleQueue()

    def exchange() -> None:
        try:
            outcomes.put(_get(url, evidence.seconds_left, wants_body))
        except (OSError, ValueError, http.client.HTTPException) as error:
            outcomes.put(error)

    # A socket's time-out is for each read, and a name lookup has none.
    Thread(target=exchange, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=evidence.seconds_left)
    except Empty:
        outcome = TimeoutError()
    match outcome:
        case TimeoutError():
            raise evidence.overdue(shown)
        case ConnectionRefusedError():
            evidence.saw(f"{shown} refused the connection")
            raise DownError("nothing is listening there")
        case Exception():
            reason = getattr(outcome, "strerror", None) or type(outcome).__name__
            raise GapError(f"no answer from {shown}: {reason}")
    status, body = outcome
    evidence.saw(f"{shown} answered {status}")
    if status in _WITHHELD:
        raise GapError("the server withholds its answer; name an address that is open to you")
    if status in _MISSING:
        raise NoSuchPageError("the server has no such page")
    if status >= 400:
        raise DownError("the server answers with an error")
    if wants_body and status >= 300:
        raise GapError("redirects are not followed; name the final address")
    if len(body) > _MOST_BYTES:
        raise GapError(f"the answer is over {_MOST_BYTES >> 20} MB")
    return decode(body)


def _get(url: SplitResult, seconds: float, wants_body: bool) -> tuple[int, bytes]:
    headers = {"User-Agent": "vglint", "Accept": "*/*", "Cache-Control": "no-cache"}
    if url.username:
        pair = unquote_to_bytes(f"{url.username}:{url.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    connect = _CONNECTIONS[url.scheme]
    with closing(connect(url.netloc.rpartition("@")[2], timeout=seconds)) as connection:
        connection.request("GET", quote(target, string.punctuation), headers=headers)
        with connection.getresponse() as response:
            body = response.read(_MOST_BYTES + 1) if wants_body else b""
            if wants_body and response.length and len(body) <= _MOST_BYTES:
                raise http.client.IncompleteRead(b"")
            return response.status, body
