"""Facts: plain data that one file's bytes decide, cached for project rules to read."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Generic, TypeVar, get_type_hints

import msgspec

from vglint.syntax.dialects import CODE
from vglint.syntax.source import Source

T = TypeVar("T")


class UnreadError(Exception):
    """The file that a fact was asked of could not be read."""


class Fact(Generic[T]):
    """Call it on a Source, or pass it to `SourceFile.fact`."""

    def __init__(
        self,
        gather: Callable[[Source], T],
        languages: Collection[str],
        in_tests: bool,
        is_deferred: bool = False,
        is_bulky: bool = False,
    ) -> None:
        self.name = f"{gather.__module__}.{gather.__qualname__}"
        self.languages = languages
        self.in_tests = in_tests
        self.is_deferred = is_deferred
        self.is_bulky = is_bulky
        self._gather = gather

    def __call__(self, source: Source) -> T:
        if self not in source.memo:
            source.memo[self] = self._gather(source)
        value: T = source.memo[self]
        return value

    @cached_property
    def decoder(self) -> msgspec.msgpack.Decoder[T]:
        return msgspec.msgpack.Decoder(get_type_hints(self._gather)["return"])


def fact(
    *languages: str, in_tests: bool = True, is_deferred: bool = False, is_bulky: bool = False
) -> Callable[[Callable[[Source], T]], Fact[T]]:
    """Declare a fact of files in these languages; by default, in the four with a grammar.

    The return annotation is the stored format, so it must be one that msgspec can decode. A fact
    holds names, places and digests, never the text of a literal, which may be a secret.

    With `in_tests=False`, the first parse of a test leaves it out. It can still be asked for. With
    `is_deferred`, so does the parse of a lone file, which a hook may be waiting for. One that
    `is_bulky` stays encoded, in a tenth of the memory, and is decoded each time it is asked for.
    """
    return lambda gather: Fact(gather, languages or CODE, in_tests, is_deferred, is_bulky)
