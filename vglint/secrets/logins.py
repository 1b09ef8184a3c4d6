"""Passwords in connection strings, and the logins that npm and Docker save."""

import binascii
import re
from base64 import b64decode
from collections.abc import Iterator

from stringzilla import find

from vglint.secrets.secret import Secret, Standing
from vglint.secrets.texture import looks_random, looks_typed
from vglint.secrets.urls import standing_of_login

_AZURE_KEY = rb"(?:Account|SharedAccess|;Access)Key=(?P<value>[A-Za-z0-9+/]{43,86}+={0,2})"
# Microsoft publishes the keys of its storage and Cosmos DB emulators.
_EMULATORS = (b"Eby8vdM02xNOcqFl", b"C2y6yDjf5/R+ob0N")
_PASSWORD_FIELD = rb"(?i); ?(?:password|pwd)=(?P<value>[^;\s\"'`<\\]{1,200}+)"
_SERVER_FIELD = rb"(?i)(?:\b(?:server|host|data source)=(?:tcp:)?|jdbc:\w+://)(?P<host>[\w.-]+)"
_GO_SOURCE = rb"(?P<user>[\w.-]{1,60}):(?P<value>[^\s\"'`:]{1,200})\Z"
_NPM_LOGIN = rb"(?m)(?:^|/:)_(?:auth|authToken|password) ?= ?\"?(?P<value>[\w+/=.-]{16,}+)"
_DOCKER_LOGIN = rb"\"auth\\?\": ?\\?\"(?P<value>[A-Za-z0-9+/]{8,}+={0,2})"
_BEHIND = 300


def logins(data: bytes) -> Iterator[Secret]:
    for match in _matches(_AZURE_KEY, data, b"AccountKey=", b"AccessKey="):
        is_sample = match["value"].startswith(_EMULATORS) or not _is_made(match["value"])
        yield _secret(match, "Azure access key", Standing.DUMMY if is_sample else Standing.ISSUED)
    for match in _matches(_NPM_LOGIN, data, b"/:_auth", b"/:_password", b"_auth=", b"_auth ="):
        standing = Standing.HOME_MADE if _is_made(match["value"]) else Standing.DUMMY
        yield _secret(match, "registry login", standing)
    for match in _matches(_DOCKER_LOGIN, data, b'"auths'):
        user, _, password = _from_base64(match["value"]).partition(":")
        if password and (known := standing_of_login(user, password, "")):
            yield _secret(match, "registry login", known)
    yield from _in_connection_strings(data)


def _in_connection_strings(data: bytes) -> Iterator[Secret]:
    kind = "password in a connection string"
    cues = (b"Source=", b"erver=", b"Host=", b"SERVER=", b"jdbc:")
    for match in _matches(_PASSWORD_FIELD, data, *cues):
        if server := re.search(_SERVER_FIELD, _line_before(data, match.start())):
            password = match["value"].decode(errors="replace")
            if standing := standing_of_login("", password, server["host"].decode()):
                yield _secret(match, kind, standing)
    for address in _matches(rb"@tcp\((?P<host>[\w.-]*)", data, b"@tcp("):
        lead = _line_before(data, address.start())
        if login := re.search(_GO_SOURCE, lead):
            parts = (login["user"], login["value"], address["host"])
            if standing := standing_of_login(*(part.decode(errors="replace") for part in parts)):
                yield Secret(address.start() - len(login["value"]), address.start(), kind, standing)


def _matches(pattern: bytes, data: bytes, *cues: bytes) -> Iterator[re.Match[bytes]]:
    """Most files have no cue, which is far quicker to tell than that the pattern fails."""
    return re.finditer(pattern, data) if any(find(data, cue) >= 0 for cue in cues) else iter(())


def _line_before(data: bytes, end: int) -> bytes:
    return data[max(0, end - _BEHIND) : end].rpartition(b"\n")[2]


def _is_made(value: bytes) -> bool:
    return looks_random(value.decode()) and not looks_typed(value.decode())


def _from_base64(value: bytes) -> str:
    try:
        return b64decode(value).decode()
    except (binascii.Error, UnicodeDecodeError):
        return ""


def _secret(match: re.Match[bytes], kind: str, standing: Standing) -> Secret:
    return Secret(*match.span("value"), kind, standing)
