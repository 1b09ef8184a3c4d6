"""Starting a project's own rule, and trying one on its examples."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tomlkit
from tree_sitter import Node

from vglint.config.loading import NO_CONFIG, RULES_FILE, parse_rules
from vglint.config.query_rules import FORMAT_VERSION, QueryRule, require_name
from vglint.engine.query_rules import spans_in
from vglint.engine.registry import rules_under
from vglint.install.plan import FileChange, apply
from vglint.languages.registry import source_of
from vglint.model.errors import LimitError, UsageError
from vglint.model.text import decode
from vglint.secrets.redaction import redact
from vglint.syntax.dialects import DIALECTS, OTHER
from vglint.syntax.parsing import ParseTimeoutError
from vglint.syntax.queries import FINDING, require_grammar
from vglint.syntax.source import Source

_BLANK_QUERY = f'((_) @{FINDING} (#eq? @{FINDING} "the code to flag"))\n'
_LONGEST_SAMPLE = 300


class Draft(NamedTuple):
    name: str
    language: str
    files: list[str]
    bad: list[str]
    good: list[str]


def add_rule(root: Path, draft: Draft) -> Path:
    """What is in the file stays byte for byte, and nothing is written unless all of it is valid."""
    require_name(draft.name, RULES_FILE)
    path = root / RULES_FILE
    before = path.read_bytes() if path.exists() else None
    if any(rule.name == draft.name for rule in parse_rules(decode(before or b""))):
        raise UsageError(f"{RULES_FILE} already has a rule `{draft.name}`")
    start, table = before or f"version = {FORMAT_VERSION}\n".encode(), _table(draft)
    addition = ("\n" if start.endswith(b"\n") else "\n\n") + table
    after = start + addition.replace("\n", "\r\n" if b"\r\n" in start else "\n").encode()
    rules_under(NO_CONFIG._replace(rules=parse_rules(decode(after))))
    apply([FileChange(path=path, before=before, after=after, ours_before="", ours_after=table)])
    return path


def _table(draft: Draft) -> str:
    try:
        require_grammar(draft.language)
    except ValueError as error:
        raise UsageError(f"--language: {error}") from None
    bad, good = ([redact(_whole(one)) for one in side] for side in (draft.bad, draft.good))
    query = _query_for(bad[0], draft.language) if bad else _BLANK_QUERY
    fields = {
        "language": f'"{draft.language}"',
        "files": _array(draft.files) if draft.files else "",
        "message": '"say what is wrong"',
        "help": '"say what to write instead"',
        "query": _string(query),
        "bad": _array(bad),
        "good": _array(good),
    }
    lines = (f"{key} = {value}\n" for key, value in fields.items() if value)
    return f"[rules.{draft.name}]\n{''.join(lines)}"


def _whole(text: str) -> str:
    """Without the surrogates that stand for a command line's undecodable bytes."""
    return decode(text.encode(errors="replace"))


def _array(texts: list[str]) -> str:
    return f"[{', '.join(map(_string, texts))}]"


def _string(text: str) -> str:
    if "\n" in text and "'''" not in text and text.replace("\n", "").isprintable():
        return f"'''\n{text}'''"
    return tomlkit.string(text).as_string()


def _query_for(code: str, language: str) -> str:
    """One that matches this very code, for the user to widen."""
    if len(code) > _LONGEST_SAMPLE:
        raise UsageError(f"--bad: cut the first example to {_LONGEST_SAMPLE} characters")
    source = _parsed(code, language)
    node = source.root
    if node.has_error or not _parts(node):
        raise UsageError(f"--bad: the first example is not whole, valid {language}")
    while len(parts := _parts(node)) == 1 and (
        node == source.root or source.text(parts[0][1]) == source.text(node).strip().rstrip(";")
    ):
        node = parts[0][1]
    leaves: list[str] = []

    def pattern(node: Node, indent: str) -> str:
        if not node.is_named:
            return json.dumps(node.type)
        if not (parts := _parts(node)):
            leaves.append(json.dumps(source.text(node), ensure_ascii=False))
            return f"({node.type}) @text{len(leaves)}"
        lines = (f"\n{indent}{field}{pattern(child, indent + '  ')}" for field, child in parts)
        return f"({node.type}{''.join(lines)})"

    shape = pattern(node, "  ")
    tests = (f"(#eq? @text{number} {text})\n" for number, text in enumerate(leaves, start=1))
    return f"{shape} @{FINDING}\n{''.join(tests)}"


def _parts(node: Node) -> list[tuple[str, Node]]:
    """The children that carry meaning, each with its field as a query writes it."""
    fields = map(node.field_name_for_child, range(node.child_count))
    return [
        (f"{field}: " if field else "", child)
        for field, child in zip(fields, node.children, strict=True)
        if (field or child.is_named) and not child.is_extra
    ]


def _parsed(code: str, language: str) -> Source:
    """By the first of the language's grammars that accepts it."""
    dialects = [one for one in DIALECTS.values() if one.language == language]
    sources = [
        source_of(f"{code}\n", one) for one in dialects or [OTHER._replace(grammar=language)]
    ]
    try:
        return next((source for source in sources if not source.root.has_error), sources[0])
    except ParseTimeoutError:
        raise UsageError(f"an example takes too long to parse as {language}") from None


def example_problems(rule: QueryRule, seconds: float) -> Iterator[str]:
    for side, examples in (("bad", rule.bad), ("good", rule.good)):
        if not examples:
            yield f"it has no {side} example"
        for number, code in enumerate(examples, start=1):
            name, source = f"{side} example {number}", _parsed(code, rule.language)
            try:
                spans = spans_in(rule, source, seconds)
            except LimitError as error:
                yield f"{name}: {error}"
                continue
            if source.root.has_error:
                yield f"{name} is not whole, valid {rule.language}"
            elif side == "good" and spans:
                yield f"{name} is flagged, at line {spans[0].row}, column {spans[0].column}"
            elif side == "bad" and not spans:
                yield f"{name} is not flagged; its tree is {source.root}"
