"""The scripts of a Vue, Svelte or Astro file. All else is blanked, so that places stay true."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.syntax.embedded import Embedded, blanked

_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^>"'])*+"""
# A component's own scripts begin their line or follow another. One further in belongs to the page.
_SCRIPT = re.compile(
    rf"<!--.*?(?:-->|\Z)|(?P<lead>^[ \t]*|(?<=>))<script\b(?P<attributes>{_ATTRIBUTES})(?<!/)>"
    r"(?P<code>.*?)(?:</script\s*>|\Z)",
    re.DOTALL | re.MULTILINE,
)
_FRONTMATTER = re.compile(r"\s*---(.*?)\n---", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_OPENS_THE_PAGE = re.compile(r"<(?:template|svelte:head|div)\b")
_CLOSES_THE_PAGE = re.compile(r"</(?:template|svelte:head|div)\s*>")
_DIALECTS = {"": "js", "js": "js", "jsx": "js", "ts": "ts", "typescript": "ts", "tsx": "tsx"}


class _Script(NamedTuple):
    start: int
    end: int
    dialect: str


def read_component(text: str, kind: str) -> Embedded:
    scripts = list(_astro_scripts(text) if kind == "astro" else _scripts(text))
    code, rest, done = [], [], 0
    for start, end, _ in scripts:
        # The mark keeps one script's last statement from running on into the next script.
        gap = blanked(text[done:start])
        code += [gap.replace(" ", ";", 1) if done else gap, text[start:end]]
        rest += [text[done:start], blanked(text[start:end])]
        done = end
    dialect = max((one.dialect for one in scripts), default="js")
    whole = re.sub(r"(?m)^ +$", "", "".join(code)) + "\n" * text.count("\n", done)
    return Embedded(whole, dialect, "".join(rest) + text[done:], len(scripts))


def _scripts(text: str) -> Iterator[_Script]:
    markup, done = "", 0
    for match in _SCRIPT.finditer(text):
        markup, done = markup + text[done : match.start()], match.end()
        if match["code"] is None:
            continue
        is_nested = len(_OPENS_THE_PAGE.findall(markup)) > len(_CLOSES_THE_PAGE.findall(markup))
        is_at_margin = not match["lead"] and text[match.start() - 1 : match.start()] in ("", "\n")
        attributes = _attributes(match["attributes"])
        dialect = _DIALECTS.get(attributes.get("lang", ""))
        is_code = re.fullmatch(r"|module|.*/(?:java|type)script", attributes.get("type", ""))
        if dialect and is_code and (is_at_margin or not is_nested):
            yield _Script(*match.span("code"), dialect)


def _astro_scripts(text: str) -> Iterator[_Script]:
    """Astro bundles a script as TypeScript unless its tag has attributes."""
    frontmatter = _FRONTMATTER.match(text)
    if frontmatter:
        yield _Script(*frontmatter.span(1), "ts")
    for match in _SCRIPT.finditer(text, frontmatter.end() if frontmatter else 0):
        if match["code"] is not None and not match["attributes"].strip():
            yield _Script(*match.span("code"), "ts")


def _attributes(text: str) -> dict[str, str]:
    return {name: "".join(value) for name, *value in _ATTRIBUTE.findall(text)}
