"""Which files are read, and with which grammar."""

import re
from typing import NamedTuple

PYTHON = "python"
RUST = "rust"
GO = "go"
TYPESCRIPT = "typescript"
"""JavaScript too."""
TEXT = "text"
"""Settings, scripts and agent instructions: read without a grammar."""
CODE = (PYTHON, RUST, GO, TYPESCRIPT)


class Dialect(NamedTuple):
    """All that a file's name contributes to its summary."""

    name: str
    language: str
    grammar: str | None = None


OTHER = Dialect("other", TEXT)
"""Of a file that is read because one of the project's own rules is about it."""
UNKNOWN = Dialect("unknown", TEXT)
"""Of any other file. It is only searched for secrets."""
NOTEBOOK = "ipynb"
COMPONENTS = ("vue", "svelte", "astro")
EMBEDDING = (*COMPONENTS, NOTEBOOK)
"""Their code lies inside other text. A `Source` of one has the dialect of that code."""
# The TSX grammar reads JavaScript too, so that rules meet one set of node names.
DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect("py", PYTHON, "python"),
        Dialect("pyi", PYTHON, "python"),
        Dialect("rs", RUST, "rust"),
        Dialect("go", GO, "go"),
        Dialect("ts", TYPESCRIPT, "typescript"),
        Dialect("d.ts", TYPESCRIPT, "typescript"),
        Dialect("tsx", TYPESCRIPT, "tsx"),
        Dialect("js", TYPESCRIPT, "tsx"),
        *(Dialect(name, TYPESCRIPT, "tsx") for name in COMPONENTS),
        Dialect(NOTEBOOK, PYTHON, "python"),
        Dialect("instructions", TEXT),
        Dialect("agent-settings", TEXT),
        Dialect("config", TEXT),
        OTHER,
        UNKNOWN,
    )
}

_SUFFIXES = {
    "py": "py pyw",
    "pyi": "pyi",
    "rs": "rs",
    "go": "go",
    "ts": "ts mts cts",
    "tsx": "tsx",
    "js": "js jsx mjs cjs",
    **{name: name for name in EMBEDDING},
    "config": "bash cfg conf env ini json jsonc key npmrc pem properties pypirc sh tf tfvars toml"
    " yaml yml coveragerc eslintignore eslintrc flake8 gitattributes mk pylintrc"
    " config envrc xml",
}
_BY_SUFFIX = {
    suffix: DIALECTS[name] for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_KEY_FILES = ("id_rsa", "id_ecdsa", "id_ed25519")
_CONFIG_NAMES = ("GNUmakefile", "Makefile", "makefile", "Justfile", "justfile", "pylintrc")
_AGENT_SETTINGS = re.compile(
    r"(?:^|/)(?:\.mcp|\.claude|\.(?:claude|gemini)/settings[\w.-]*|\.codex/hooks)\.json$"
)
_MEDIA = re.compile(
    r"\.(?:a?png|avif|bmp|gif|heic|icns|ico|jpe?g|psd|tiff?|webp|eot|[ot]tf|woff2?|mo"
    r"|flac|m4a|mkv|mov|mp[34]|ogg|wav|webm)$",
    re.IGNORECASE,
)
_OTHER_SOURCE = re.compile(
    r"\.(?:c|cc|cpp|cxx|h|hpp|m|mm|cs|fs|java|kts?|scala|groovy|clj|swift|rb|php|exs?|erl|hs|ml|dart"
    r"|lua|pl|[rR]|jl|zig|sol|elm|coffee)$"
)
_LOCK_FILES = ("-lock.json", "-lock.yaml", "-shrinkwrap.json")
_MANIFESTS = re.compile(
    r"(?:^|/)(?:"
    r"(?P<python>pyproject\.toml|pixi\.toml|setup\.(?:cfg|py)|Pipfile|environment\.ya?ml"
    r"|[\w.-]*requirements[\w.-]*(?:/[\w.-]+)?\.(?:txt|in))"
    r"|(?P<typescript>package\.(?:json|yaml)|[tj]sconfig[\w.-]*\.json|pnpm-workspace\.yaml)"
    r"|(?P<go>go\.(?:mod|work))"
    r"|(?P<rust>Cargo\.toml))$"
)


def manifest_language(path: str) -> str | None:
    """The language whose imports this file governs, if it is a manifest."""
    match = _MANIFESTS.search(path)
    return match.lastgroup if match else None


def is_media(path: str) -> bool:
    """Pictures, fonts, sound and compiled translations hold no text to check."""
    return _MEDIA.search(path, max(0, len(path) - 6)) is not None


def is_in_another_language(path: str) -> bool:
    """Whether it is source code that vglint has no rules for."""
    return _OTHER_SOURCE.search(path) is not None


def dialect_of(path: str) -> Dialect | None:
    name = path.rpartition("/")[2]
    if name in INSTRUCTION_FILES:
        return DIALECTS["instructions"]
    if name.endswith((".d.ts", ".d.mts", ".d.cts")):
        return DIALECTS["d.ts"]
    if name.endswith(".json") and _AGENT_SETTINGS.search(path):
        return DIALECTS["agent-settings"]
    if "." in name and (dialect := _BY_SUFFIX.get(name.rpartition(".")[2])):
        return None if name.endswith(_LOCK_FILES) else dialect
    if name.startswith((".env.", "Dockerfile")) or name in _KEY_FILES + _CONFIG_NAMES:
        return DIALECTS["config"]
    may_be_manifest = name.endswith((".txt", ".in", ".mod", ".work", "Pipfile"))
    return DIALECTS["config"] if may_be_manifest and manifest_language(path) else None
