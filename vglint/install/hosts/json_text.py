"""Editing JSON in place. A round trip through a parser would lose its comments and layout."""

import json
import re
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]
"""The way from the top of a document to one of its values."""

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SEPARATOR = re.compile(r"[\s:,]*")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_BOM = "\ufeff"


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """A JSON object, as text. Removing what was appended gives the old text back."""

    def __init__(self, text: str, *, allows_comments: bool = False) -> None:
        """Raises ValueError, with a message that quotes none of the text."""
        self._allows_comments = allows_comments
        self._load(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._step = found[1] if (found := _INDENT.search(self._plain)) else "  "

    def append(self, keys: Keys, value: object, name: str | None = None) -> None:
        """Adds to the array at `keys` or, given a name, to the object there."""
        start = self._start_of(keys)
        items, close = self._items(start)
        end = len(self.text[:close].rstrip())
        gap = self.text[end:close]
        label = "" if name is None else f"{json.dumps(name)}: "
        if items and "\n" not in gap:
            added = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            margin = self._margin(items[-1].start) if items else self._margin(start) + self._step
            added = f"{self._newline}{margin}{label}{self._laid_out(value, margin)}"
            added += "" if "\n" in gap else self._newline + self._margin(start)
        # The comma goes before any comment that follows the last item.
        comma_at, comma = (items[-1].end, ",") if items else (end, "")
        self._splice(comma_at, end, comma + self.text[comma_at:end] + added)

    def replace(self, keys: Keys, value: object) -> None:
        item = self._item(keys)
        is_inline = "\n" not in self.text[item.value_start : item.end]
        laid_out = self._laid_out(value, self._margin(item.start))
        new = json.dumps(value, ensure_ascii=False) if is_inline else laid_out
        self._splice(item.value_start, item.end, new)

    def remove(self, keys: Keys) -> None:
        item, opening = self._item(keys), self._start_of(keys[:-1])
        items, close = self._items(opening)
        head, tail = self.text[opening + 1 : item.start], self.text[item.end : close]
        if item != items[-1]:
            comma = self._plain.index(",", item.end) - item.end
            tail = tail[:comma] + tail[comma + 1 :]
        elif len(items) > 1:
            comma = self._plain.rindex(",", 0, item.start) - opening - 1
            head = head[:comma] + head[comma + 1 :]
        # A line break stays if nothing else would end a comment before it.
        needs_break = "\n" in head[len(head.rstrip()) :] and not tail.startswith(("\n", "\r"))
        inside = head + tail.lstrip(" ") if needs_break else head.rstrip() + tail
        self._splice(opening + 1, close, inside if inside.strip() else "")

    def _load(self, text: str) -> None:
        plain = f" {text[1:]}" if text.startswith(_BOM) else text
        if self._allows_comments:
            plain = _STRING_OR_COMMENT.sub(lambda m: m[1] or re.sub(r"[^\r\n]", " ", m[0]), plain)
        try:
            value = json.loads(plain)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        except json.JSONDecodeError as error:
            raise ValueError(f"invalid JSON: {error}") from None
        if not isinstance(value, dict):
            raise ValueError("it is not a JSON object")
        self.text, self._plain = text, plain
        self.value: dict[str, Any] = value

    def _splice(self, start: int, end: int, new: str) -> None:
        self._load(self.text[:start] + new + self.text[end:])

    def _start_of(self, keys: Keys) -> int:
        return self._item(keys).value_start if keys else self._skip(0)

    def _item(self, keys: Keys) -> _Item:
        """Of two with one name, the last counts."""
        items, _ = self._items(self._start_of(keys[:-1]))
        return next(item for item in reversed(items) if item.key == keys[-1])

    def _items(self, opening: int) -> tuple[list[_Item], int]:
        """What a container holds, and where it closes."""
        read = json.JSONDecoder().raw_decode
        items: list[_Item] = []
        start = self._skip(opening + 1)
        while self._plain[start] not in "]}":
            is_named = self._plain[opening] == "{"
            key, key_end = read(self._plain, start) if is_named else (len(items), start)
            value_start = self._skip(key_end)
            items.append(_Item(key, start, value_start, read(self._plain, value_start)[1]))
            start = self._skip(items[-1].end)
        return items, start

    def _skip(self, position: int) -> int:
        return found.end() if (found := _SEPARATOR.match(self._plain, position)) else position

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _laid_out(self, value: object, margin: str) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        return text.replace("\n", self._newline + margin)
