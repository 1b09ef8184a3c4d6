"""The span of an instruction file that vglint manages. What lies outside it is never altered."""

import re
from collections.abc import Collection, Mapping
from importlib.resources import files

LANGUAGES = ("go", "python", "rust", "typescript")
_START, _END = "<!-- vglint-start -->", "<!-- vglint-end -->"
# Markers in a code fence are somebody's example.
_FENCE_OR_MARKER = re.compile(
    r"^(```|~~~)`*[^`\n]*\n(?:.*\n)*?\1"
    r"|(?:^|(?<=\A\ufeff))[ \t]*(<!-- vglint-(?:start|end) -->)[ \t]*(?=\r?$)",
    re.MULTILINE,
)
_HEADER = "<!-- `vglint install` rewrites this block. hosts: {}; languages: {} -->"
_CHOICES = re.compile(r"hosts: ([a-z ]*); languages: ([a-z ]*) -->")


def render(hosts: Collection[str], languages: Collection[str], own: Mapping[str, str]) -> str:
    """`own` holds the user's instructions by name. One named for a language is for it alone."""
    left_out = set(LANGUAGES) - set(languages)
    source = files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")
    labels = tuple(f"- {language}:" for language in left_out)
    lines = [line for line in source.splitlines() if not line.lower().startswith(labels)]
    header = _HEADER.format(" ".join(sorted(hosts)), " ".join(sorted(languages)))
    theirs = [text.strip() for name, text in own.items() if name not in left_out and text.strip()]
    return "\n\n".join([f"{_START}\n{header}", "\n".join(lines), *theirs, _END])


class Instructions:
    """An instruction file's text, split around the block."""

    def __init__(self, text: str) -> None:
        """Raises ValueError."""
        if "\0" in text:
            raise ValueError("it is not saved as UTF-8")
        markers = [match for match in _FENCE_OR_MARKER.finditer(text) if match[2]]
        if [match[2] for match in markers] not in ([], [_START, _END]):
            raise ValueError(f"it must have one `{_START}` line and then one `{_END}`, or neither")
        start, end = (markers[0].start(), markers[1].end()) if markers else (len(text), len(text))
        self._head, self._tail = text[:start], text[end:]
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.block = text[start:end].replace("\r\n", "\n")
        choices = _CHOICES.search(self.block)
        self.hosts = set(choices[1].split() if choices else ())
        """Those that it was installed for, since several may read one file."""
        self.languages = set(choices[2].split() if choices else LANGUAGES)

    def holding(self, block: str) -> str:
        """The text with `block` in the old one's place, or else at the end. Raises ValueError."""
        head, tail = self._head, self._tail
        # A new block brings one line break, on the side where `without_block` will look for it.
        if not self.block and head.removeprefix("\ufeff") and not head.endswith("\n"):
            head += self._newline
        elif not self.block:
            tail = self._newline
        text = head + block.replace("\n", self._newline) + tail
        if Instructions(text).block != block:
            raise ValueError("a code fence is left open")
        return text

    def without_block(self) -> str:
        if not self.block:
            return self._head
        if self._tail:
            return self._head + self._tail.partition("\n")[2]
        return self._head.removesuffix(self._newline)
