"""What a file does, as it runs, to the places that modules and names come from."""

import re

from msgspec import Struct

from vglint.languages.python.manifests.contents import Contents, strings_in
from vglint.languages.python.names.statements import import_nodes
from vglint.model.toml_text import load_toml
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

ANY_NAME = "*"
_PATH_CHANGE = (
    r"(?:sys\.path(?:\.(?:insert|append|extend)\(|(?:\[[\d:]*\])?\s*\+?=[^=])"
    r"|addsitedir\()(.*)"
)
_OUTSIDE = r"""environ|getenv|argv|args\.|te?mp|home|expanduser|[(,]\s*r?["'](?:[/~]\w|\w:)"""
_PROBED_MODULE = r"""(?:importorskip\(|find_spec\(|sys\.modules(?:\[|\.setdefault\())\s*["'](\w+)"""
_ADDS_MODULE = r"sys\.modules\[[\w.]+\] *=[^=]"
_SCRIPT_BLOCK = r"(?m)^# /// script\s*\n((?:#.*\n)+?)# ///\s*$"
_ASSIGNED = re.compile(r"((?:\w+\.)+)(\w+)")
_SETATTR = r"""setattr\((?<![\w.]setattr\()\s*([\w.]+),\s*(?:["'](\w+)["'])?"""
_DICT_WRITE = r"(?<![\w.])([\w.]+)\.__dict__(?:\[|\.update)"


class Tweaks(Struct, frozen=True, array_like=True):
    extends_path: bool
    """It adds to `sys.path`, or puts modules straight into `sys.modules`."""
    leaves_project_at: int | None
    """The first row that may add a folder outside the project to `sys.path`."""
    probed: list[str]
    """The top-level modules that it checks for or fakes."""
    script: list[str] | None
    """The distributions in its inline metadata; `*` if that is malformed."""
    script_python: str
    """The constraint on Python's version there."""
    planted: list[str]
    """`owner.name` for each name that it sets on something imported; `owner.*` if computed."""


@fact(PYTHON)
def tweaks(source: Source) -> Tweaks:
    text = source.content
    is_suspect = source.has(b"sys.path", b"addsitedir")
    added = list(re.finditer(_PATH_CHANGE, text)) if is_suspect else []
    leaving = next((one for one in added if _may_leave(f"({one[1]}", text)), None)
    is_suspect = source.has(b"importorskip", b"find_spec", b"sys.modules")
    return Tweaks(
        bool(added)
        or source.has(b"syspath_prepend(")
        or (is_suspect and bool(re.search(_ADDS_MODULE, text))),
        text.count("\n", 0, leaving.start()) + 1 if leaving else None,
        sorted(set(re.findall(_PROBED_MODULE, text))) if is_suspect else [],
        *(_script(text) if source.has(b"# /// script") else (None, "")),
        _planted(source),
    )


def _may_leave(path: str, text: str) -> bool:
    is_anchored = "__file__" in text or re.search(r"""["']|cwd""", path)
    return not is_anchored or bool(re.search(_OUTSIDE, path))


def _script(text: str) -> tuple[list[str] | None, str]:
    if not (block := re.search(_SCRIPT_BLOCK, text)):
        return None, ""
    try:
        document = load_toml(re.sub("(?m)^# ?", "", block[1]))
    except (ValueError, RecursionError):
        return [ANY_NAME], ""
    contents = Contents()
    for requirement in strings_in(document.get("dependencies")):
        contents.require(requirement, 1)
    names = [one.name for one in contents.dependencies] + contents.extras
    return names, "".join(strings_in(document.get("requires-python")))


def _planted(source: Source) -> list[str]:
    statements = [statement for _, statement in import_nodes(source)]
    roots = tuple({f"{name}.".encode() for one in statements for name in one.bound})
    if not roots:
        return []
    data, pairs = source.data, []
    for node in source.nodes("assignment"):
        if data.startswith(roots, node.start_byte):
            pairs += _ASSIGNED.findall(source.field(node, "left"))
    if source.has(b"setattr("):
        pairs += [(owner, name or ANY_NAME) for owner, name in re.findall(_SETATTR, source.content)]
    if source.has(b".__dict__[", b".__dict__.update"):
        pairs += [(owner, ANY_NAME) for owner in re.findall(_DICT_WRITE, source.content)]
    if not pairs:
        return []
    origins = dict(pair for statement in statements for pair in statement.origins())
    planted = set()
    for owner, name in pairs:
        root, dot, rest = owner.rstrip(".").partition(".")
        if root in origins:
            planted.add(f"{(origins[root] + dot + rest).rpartition('.')[2]}.{name}")
    return sorted(planted)
