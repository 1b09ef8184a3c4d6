"""TOML, JSON with comments, YAML, INI and ignore files, read into values with rows."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from vglint.api import TYPESCRIPT, SourceFile, once
from vglint.model.jsonc import load_jsonc
from vglint.model.toml_text import load_toml

from .javascript import exported_settings
from .values import Value

_DEEPEST = 50
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_JSON_TOKEN = rf"//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<word>{_STRING}|[\w$.+-]+)"
_TOML_TOKEN = (
    r'''#.*|"""(?s:.*?)(?:"""|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)'''
    r"|^[ \t]*\[(?P<header>\[?[^][\n,]++\]?)\][ \t]*(?=#|$)"
    rf"|(?P<word>{_STRING}|[\w-]+)"
)
_Path = tuple[str | int, ...]


@once
def document_of(file: SourceFile) -> Value | None:
    """None if the file is malformed or its text is not at hand."""
    if file.language == TYPESCRIPT:
        return file.known(exported_settings)
    if (text := file.index.read(file.path)) is None:
        return None
    try:
        return _reader(file.name)(text)
    except (ValueError, RecursionError):
        return None


def _reader(name: str) -> Callable[[str], Value]:
    if name.endswith(".toml"):
        return _toml
    if name.endswith((".json", ".jsonc")):
        return _json
    if name.endswith(".eslintrc"):
        return _json_or_yaml
    if name.endswith((".yml", ".yaml")):
        return _yaml
    return _ignore_file if name.endswith("ignore") else _ini


def _toml(text: str) -> Value:
    document = load_toml(text)
    return _Places(text, _TOML_TOKEN).of(document)


def _json(text: str) -> Value:
    document = load_jsonc(text)
    return _Places(text, _JSON_TOKEN).of(document)


def _json_or_yaml(text: str) -> Value:
    try:
        return _json(text)
    except ValueError:
        return _yaml(text)


class _Places:
    """Gives rows to the data of a parser that keeps none, by following its words in the text."""

    def __init__(self, text: str, token: str) -> None:
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._words: dict[str, list[int]] = defaultdict(list)
        self._headers: dict[_Path, int] = {}
        self._lengths: Counter[_Path] = Counter()
        self._cursor = 0
        for match in re.finditer(token, text, re.MULTILINE):
            if match.lastgroup == "word":
                self._words[match[0].strip("\"'")].append(match.start())
            elif match.lastgroup == "header":
                self._note_header(match["header"], match.end())
        self._ends = [*sorted(self._headers.values()), len(text)]

    def _note_header(self, header: str, offset: int) -> None:
        keys = re.findall(rf"{_STRING}|[\w-]+", header)
        path: _Path = ()
        for depth, key in enumerate(keys, 1):
            path += (key.strip("\"'"),)
            self._headers.setdefault(path, offset)
            if depth == len(keys) and header.startswith("["):
                self._lengths[path] += 1
            if path in self._lengths:
                path += (self._lengths[path] - 1,)
        self._headers[path] = offset

    def of(self, data: object, path: _Path = (), start: int = 0) -> Value:
        if len(path) > _DEEPEST:
            raise ValueError
        row = bisect_left(self._breaks, start) + 1
        if isinstance(data, dict):
            return Value({k: self._part(v, (*path, k), k, start) for k, v in data.items()}, row)
        if isinstance(data, list):
            return Value([self._part(v, (*path, n), v, start) for n, v in enumerate(data)], row)
        scalar = None if data is None else str(data)
        return Value(str(data).lower() if isinstance(data, bool) else scalar, row)

    def _part(self, data: object, path: _Path, word: object, parent: int) -> Value:
        if path in self._headers:
            self._cursor = self._headers[path]
        elif isinstance(word, str):
            offsets = self._words[word]
            end = self._ends[bisect_left(self._ends, parent + 1, hi=len(self._ends) - 1)]
            # Dotted keys come out of order, so the search may have to start again.
            for start in (max(self._cursor, parent), parent):
                at = bisect_left(offsets, start)
                if at < len(offsets) and offsets[at] < end:
                    self._cursor = offsets[at] + 1
                    break
        return self.of(data, path, self._cursor)


def _yaml(text: str) -> Value:
    """Built from events, which keep their rows, cost no recursion and never expand an alias."""
    import yaml

    anchors: dict[str | None, Value] = {}
    stack: list[tuple[str | None, int, list[Value]]] = [(None, 1, [])]
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            row = event.start_mark.line + 1 if event.start_mark else 1
            if len(stack) > _DEEPEST:
                raise ValueError
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append((event.anchor, row, []))
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, row, parts = stack.pop()
                is_table = isinstance(event, yaml.MappingEndEvent)
                anchors[anchor] = Value(dict(_pairs(parts)) if is_table else parts, row)
                stack[-1][2].append(anchors[anchor])
            elif isinstance(event, yaml.AliasEvent):
                stack[-1][2].append(anchors.get(event.anchor, Value(None, row)))
            elif isinstance(event, yaml.ScalarEvent):
                anchors[event.anchor] = Value(event.value, row + (event.style in ("|", ">")))
                stack[-1][2].append(anchors[event.anchor])
    except yaml.YAMLError:
        raise ValueError from None
    return next(reversed(stack[0][2]), Value({}, 1))


def _pairs(parts: list[Value]) -> Iterator[tuple[str, Value]]:
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    for key, value in pairs:
        for merged in value.members if key.text == "<<" else ():
            yield from merged.table.items()
    for key, value in pairs:
        yield key.text, value if value.text else Value(value.data, key.row)


def _ini(text: str) -> Value:
    """Each value is a list of its lines, whose rows `configparser` would lose."""
    sections: dict[str, Value] = {}
    section: dict[str, Value] = {}
    lines: list[Value] = []
    depth = len(text)
    for row, line in enumerate(text.split("\n"), 1):
        content = re.split(r"^\s*;|(?<!\S)#", line)[0].strip()
        indent = len(line) - len(line.lstrip())
        if not content:
            continue
        if indent > depth:
            lines.append(Value(content, row))
        elif content.startswith("["):
            section = sections.setdefault(content.strip("[]"), Value({}, row)).table
            depth = len(text)
        else:
            key, *first = (part.strip() for part in re.split("[=:]", content, maxsplit=1))
            lines, depth = [Value(one, row) for one in first if one], indent
            section[key.lower()] = Value(lines, row)
    return Value(sections, 1)


def _ignore_file(text: str) -> Value:
    lines = (Value(line.strip(), row) for row, line in enumerate(text.split("\n"), 1))
    return Value({"ignores": Value([one for one in lines if one.text[:1] not in "#"], 1)}, 1)
