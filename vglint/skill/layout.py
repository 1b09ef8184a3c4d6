"""What a SKILL.md must have."""

import re
from collections.abc import Iterator

import yaml

from vglint.model.instructions import unfenced_lines
from vglint.model.text import counted

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LONGEST = {"name": 64, "description": 1024}
_LEAST_ITEMS = {"When to Activate": 0, "Red Flags": 3, "Checklist": 3}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_ITEM = re.compile(r" ?(?:[-*+]|\d+[.)])[ \t]+(?:\[[ xX]\])?(.*)")


def format_problems(text: str) -> list[str]:
    front = _FRONT_MATTER.match(text)
    if front is None:
        return ["begin it with front matter between two `---` lines", *_section_problems(text)]
    return [*_front_matter_problems(front[1] or ""), *_section_problems(text[front.end() :])]


def _front_matter_problems(text: str) -> Iterator[str]:
    try:
        fields = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        yield "the front matter is not valid YAML" + (f" (line {mark.line + 2})" if mark else "")
        return
    for key, longest in _LONGEST.items():
        value = fields.get(key) if isinstance(fields, dict) else None
        if not isinstance(value, str) or not value.strip():
            yield f"give the front matter a `{key}`"
        elif len(value) > longest:
            yield f"shorten `{key}` to {longest} characters"
        elif key == "name" and not _NAME.fullmatch(value):
            yield "write `name` as lower-case words joined by hyphens"


def _section_problems(text: str) -> Iterator[str]:
    lines = [*unfenced_lines(_COMMENT.sub("", text).split("\n"))]
    for title, least in _LEAST_ITEMS.items():
        section = _section(lines, title)
        if section is None:
            yield f"add a `## {title}` section"
            continue
        items = sum(bool(item[1].strip()) for item in map(_ITEM.match, section) if item)
        if items < least:
            yield f"`{title}` has {counted(items, 'list item')}, and needs {least}"
        elif not "".join(section).strip():
            yield f"`{title}` is empty"


def _section(lines: list[str], title: str) -> list[str] | None:
    """Its lines, with those of its subsections."""
    depth, section = 0, []
    for line in lines:
        heading = _HEADING.match(line)
        if not depth:
            if heading and heading[2].strip(" \t#:*").lower() == title.lower():
                depth = len(heading[1])
        elif not heading:
            section.append(line)
        elif len(heading[1]) <= depth:
            break
    return section if depth else None
