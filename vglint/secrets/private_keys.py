"""Private keys in PEM or PGP armour, however they are quoted and wrapped."""

import re
from collections.abc import Iterator

from stringzilla import find

from vglint.secrets.secret import Secret, Standing

_HEADER = rb"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_BASE64_LINE = rb"[A-Za-z0-9+/]{40,}={0,2}"
_SHORT_LAST_LINE = rb"(?:\\[rn]|\s){1,40}[A-Za-z0-9+/]+={0,2}"
# Room for quotes, indentation and headers such as `DEK-Info`.
_LONGEST_GAP = 200
# That of an Ed25519 key.
_SHORTEST_BODY = 60


def private_keys(data: bytes) -> Iterator[Secret]:
    if find(data, b"PRIVATE KEY") < 0:
        return
    for header in re.finditer(_HEADER, data):
        footer = data.find(b"-----", header.end())
        limit = footer if footer >= 0 else len(data)
        end, body = header.end(), []
        for line in re.compile(_BASE64_LINE).finditer(data, end, limit):
            if line.start() - end > _LONGEST_GAP:
                break
            end = line.end()
            body.append(line[0])
        if not body:
            continue
        if limit - end <= _LONGEST_GAP and footer >= 0:
            end = footer
        elif last := re.compile(_SHORT_LAST_LINE).match(data, end):
            end = last.end()
        text = b"".join(body)
        is_cut = b"..." in data[header.end() : end + 3]
        is_real = len(text) >= _SHORTEST_BODY and len(set(text)) > 20 and not is_cut
        standing = Standing.HOME_MADE if is_real else Standing.DUMMY
        yield Secret(header.start(), end, "private key", standing)


def key_tails(data: bytes) -> Iterator[tuple[int, int]]:
    """The ends of keys whose headers are cut off, as by `tail` or by a diff's context."""
    for footer in re.finditer(_HEADER.replace(b"BEGIN", b"END"), data):
        floor = data.rfind(b"-----", 0, footer.start()) + 1
        start = footer.start()
        for line in reversed([*re.compile(_BASE64_LINE).finditer(data, floor, start)]):
            if start - line.end() > _LONGEST_GAP:
                break
            start = line.start()
        if start < footer.start():
            yield start, footer.start()
