"""The commands and agent prompts, as the files that each host loads."""

import json
from collections.abc import Iterator
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple

ALIASES = {"pf": "preflight", "ck": "check", "gc": "gc", "lrn": "learn"}


class Kind(StrEnum):
    """Each is a folder of this package. A file there is a description, a blank line and a body."""

    COMMANDS = "commands"
    AGENTS = "agents"


class _Form(NamedTuple):
    path: str
    """Below the host's folder."""
    text: str


def _markdown(*fields: str, ending: str = "") -> str:
    return "\n".join(["---", "{stamp}", *fields, "---", "", "{body}"]) + ending


def _toml(*fields: str) -> str:
    return "\n".join(["{stamp}", *fields, ""])


_NAME, _DESCRIPTION = "name: {prefix}-{name}", "description: {description}"
_REQUEST = "\nThe user's request, if any: "
_MARKDOWN_AGENT = _Form("agents/{prefix}-{name}.md", _markdown(_NAME, _DESCRIPTION))
_SKILL = _Form("skills/{prefix}-{name}/SKILL.md", _markdown(_NAME, _DESCRIPTION))
_PROMPT = _markdown(_DESCRIPTION, ending=f"{_REQUEST}$ARGUMENTS\n")
_FORMS = {
    ("claude", Kind.COMMANDS): _Form(
        "commands/{prefix}/{name}.md",
        # Otherwise every description is sent with every request.
        _markdown(_DESCRIPTION, "disable-model-invocation: true", ending=f"{_REQUEST}$ARGUMENTS\n"),
    ),
    ("codex", Kind.COMMANDS): _SKILL,
    ("copilot", Kind.COMMANDS): _SKILL,
    ("cursor", Kind.COMMANDS): _SKILL,
    ("opencode", Kind.COMMANDS): _Form("commands/{prefix}-{name}.md", _PROMPT),
    ("gemini", Kind.COMMANDS): _Form(
        "commands/{prefix}/{name}.toml",
        _toml("description = {description}", "prompt = '''\n{body}" + _REQUEST + "{{{{args}}}}'''"),
    ),
    ("pi", Kind.COMMANDS): _Form("prompts/{prefix}-{name}.md", _PROMPT),
    ("claude", Kind.AGENTS): _MARKDOWN_AGENT,
    ("codex", Kind.AGENTS): _Form(
        "agents/{prefix}-{name}.toml",
        _toml(
            'name = "{prefix}-{name}"',
            "description = {description}",
            "developer_instructions = '''\n{body}'''",
        ),
    ),
    ("copilot", Kind.AGENTS): _MARKDOWN_AGENT._replace(path="agents/{prefix}-{name}.agent.md"),
    ("cursor", Kind.AGENTS): _MARKDOWN_AGENT,
    ("gemini", Kind.AGENTS): _MARKDOWN_AGENT,
    ("opencode", Kind.AGENTS): _MARKDOWN_AGENT._replace(
        text=_markdown(_DESCRIPTION, "mode: subagent")
    ),
}


def loads(host: str, kind: Kind) -> bool:
    return (host, kind) in _FORMS


def pattern(host: str, kind: Kind) -> str:
    """Matches what any version has written below the host's folder, and maybe more."""
    return _FORMS[host, kind].path.format(prefix="vg*", name="*")


def stamp(path: str) -> str:
    """The line that makes a file ours. It names the file, so that a copy is the user's."""
    return f"# vglint manages {path} and undoes edits to it. Delete this line to make it yours."


def rendered(host: str, kind: Kind) -> dict[str, str]:
    """Each file's text, by its path below the host's folder."""
    form, texts = _FORMS[host, kind], {}
    for prefix, name, source in _prompts(kind):
        description, _, body = source.partition("\n\n")
        path = form.path.format(prefix=prefix, name=name)
        texts[path] = form.text.format(
            stamp=stamp(path),
            prefix=prefix,
            name=name,
            description=json.dumps(description),  # A JSON string is valid in YAML and TOML.
            body=body,
        )
    return texts


def _prompts(kind: Kind) -> Iterator[tuple[str, str, str]]:
    sources = {
        file.name.removesuffix(".md"): file.read_text(encoding="utf-8")
        for file in files(__package__).joinpath(kind).iterdir()
        if file.name.endswith(".md")
    }
    yield from (("vglint", name, sources[name]) for name in sorted(sources))
    if kind is Kind.COMMANDS:
        yield from (("vg", alias, sources[name]) for alias, name in ALIASES.items())
