"""One request to the address that the user gave: through no proxy, and following no redirect."""

from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit

import httpx2

from vglint.claim.evidence import Evidence, GapError
from vglint.model.errors import UsageError
from vglint.model.text import decode

_MOST_BYTES = 64 * 2**20
_MISSING = (404, 410)
_WITHHELD = (401, 403, 407, 429)
_HEADERS = {"User-Agent": "vglint", "Cache-Control": "no-cache"}


class DownError(GapError):
    """The server is not serving. Only a claim about the server itself fails by that."""


class NoSuchPageError(DownError):
    """The server is sure that it has nothing at the address."""


def parse_url(text: str) -> SplitResult:
    """The message leaves the text out, since it may hold a credential."""
    try:
        url = urlsplit(text.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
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
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            outcomes.put(_system_error_behind(error) or error)

    # The library's time-out is for each read, and a name lookup has none.
    Thread(target=exchange, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=evidence.seconds_left)
    except Empty:
        outcome = TimeoutError()
    match outcome:
        case TimeoutError() | httpx2.TimeoutException():
            raise evidence.overdue(shown)
        case ConnectionRefusedError():
            evidence.saw(f"{shown} refused the connection")
            raise DownError("nothing is listening there")
        case Exception():
            # The error's own text may quote the address or the answer.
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
    """Stops reading once the body, unpacked, is over the limit."""
    login = unquote_to_bytes(url.username or ""), unquote_to_bytes(url.password or "")
    with httpx2.stream(
        "GET",
        url._replace(netloc=url.netloc.rpartition("@")[2]).geturl(),
        headers=_HEADERS,
        auth=login if any(login) else None,
        timeout=seconds,
        follow_redirects=False,
        # The environment may name certificates to trust, but no proxy.
        verify=httpx2.create_ssl_context(),
        trust_env=False,
    ) as response:
        body = bytearray()
        for chunk in response.iter_bytes() if wants_body and response.is_success else ():
            body += chunk
            if len(body) > _MOST_BYTES:
                break
        return response.status_code, bytes(body)


def _system_error_behind(error: BaseException | None) -> OSError | None:
    while error is not None and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return error
