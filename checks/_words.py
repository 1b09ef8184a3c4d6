"""Words in names and in files, for rules that judge by wording."""

from collections.abc import Iterator

from stringzilla import find

from vglint.api import Source, once


@once
def lowered(source: Source) -> bytes:
    return source.data.lower()


def cue_offsets(source: Source, *cues: bytes) -> Iterator[int]:
    """Where lower-case cues occur, in any case. It is over ten times as fast as `bytes.find`."""
    data = lowered(source)
    for cue in cues:
        offset = find(data, cue)
        while offset >= 0:
            yield offset
            offset = find(data, cue, offset + len(cue))


def has_cue(source: Source, *cues: bytes) -> bool:
    return next(cue_offsets(source, *cues), None) is not None
