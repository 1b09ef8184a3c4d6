"""Turning bytes into text, and text into something safe to show or store."""

import hashlib
import re

import webencodings

# Controls, direction overrides and the surrogates that stand for undecodable bytes in paths.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark says, with plain newlines."""
    text, _ = webencodings.decode(data, webencodings.UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def printable(text: str) -> str:
    """One line of text that cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def digest(*parts: str) -> str:
    """A short stable hash: how facts compare text without holding it."""
    joined = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.blake2b(joined, digest_size=8).hexdigest()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
