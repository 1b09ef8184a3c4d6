"""Passwords in URLs, and URLs that are passwords."""

import re
from collections.abc import Iterator
from functools import cache

from stringzilla import find

from vglint.secrets.secret import Secret, Standing
from vglint.secrets.texture import looks_random, looks_typed, mixes_classes

_TEMPLATE = r"^[$%:]|[{}<>\[\]]|\$\(|%[sv(]|^[*.x]+$|^[A-Z_]+$"
_SAMPLE_PASSWORD = (
    r"(?i)^(?:my|the|some|db|user|proxy)?[_-]?(?:p|pw|pwd|pass|secret|token|key|foo|bar|baz)\d?$"
    r"|p[a@]ssw(?:or)?d\d?$|your|change|x-oauth-basic|xxx|example|hunter2$|(?:^|[_-])(?:abc|xyz|\.\.\.)"
)
_LOCAL_HOST = r"localhost|127\.|0\.0\.0\.0|host\.docker\.internal"
_SAMPLE_HOST = r"^[^.]*$|example|\.(?:test|invalid|local)$|^(?:my|some)?(?:host|domain|proxy)\."


@cache
def _pattern() -> re.Pattern[bytes]:
    return re.compile(
        # After a port, a slash begins the path. Anywhere else it is part of the password.
        rb"://(?:(?P<user>[^\s:/\"'`]{0,100}+):"
        rb"(?P<password>[^\s/\"'`\\]{1,200}|(?![\d$%{<]|[a-z]*/)[\w+=!*.-]{1,100}/[\w+/=!*.-]{1,100})"
        rb"@(?P<host>[\w.${-]+)|(?P<token>[A-Za-z0-9_-]{40,200}+)@"
        rb"|(?:hooks\.slack\.com/services/T\w{6,14}/B\w{6,14}"
        rb"|discord(?:app)?\.com/api/webhooks/\d{15,22})/(?P<hook>[\w-]{23,}))"
    )


def url_secrets(data: bytes) -> Iterator[Secret]:
    first = find(data, b"://")
    for match in _pattern().finditer(data, first) if first >= 0 else ():
        if match["hook"]:
            standing = Standing.DUMMY if looks_typed(match["hook"].decode()) else Standing.ISSUED
            yield Secret(*match.span("hook"), "webhook URL", standing)
            continue
        if match["token"]:
            if looks_random(token := match["token"].decode()):
                standing = Standing.DUMMY if looks_typed(token) else Standing.HOME_MADE
                yield Secret(*match.span("token"), "token in a URL", standing)
            continue
        user, password, host = (
            part.decode(errors="replace") for part in match.group("user", "password", "host")
        )
        if known := standing_of_login(user, password, host):
            yield Secret(*match.span("password"), "password in a URL", known)


def standing_of_login(user: str, password: str, host: str) -> Standing | None:
    """None if the password is only a gap in a template."""
    if re.search(_TEMPLATE, password):
        return None
    return Standing.HOME_MADE if _is_real(user, password, host) else Standing.DUMMY


def _is_real(user: str, password: str, host: str) -> bool:
    """The more a password looks chosen, the less its host has to look real."""
    if password == user or len(password) < 4 or re.search(_SAMPLE_PASSWORD, password):
        return False
    # `npm://host:port@version` and `docker://image:tag@sha256` have no password.
    if host.startswith("sha256") or ("." in user and password.isdigit()):
        return False
    if looks_random(password):
        return not looks_typed(password)
    if re.match(_LOCAL_HOST, host):
        return False
    return mixes_classes(password) or not re.search(_SAMPLE_HOST, host)
