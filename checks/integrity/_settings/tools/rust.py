"""Cargo's lint tables, Clippy, and flags for the compiler."""

from ..levels import CEILING, OFF, ON, RULE, each
from ..lists import IGNORED, REQUIRED
from ..options import options_in
from ..profile import Sections, Tool
from ..values import Value

_GROUPS = ("all", "pedantic", "nursery", "restriction", "cargo")


def _lint_sections(root: Value) -> Sections:
    for lints in (root.at("lints"), root.at("workspace", "lints")):
        # A new group, or the workspace's table, decides the level of what is not listed.
        groups = [Value(name) for name in lints.at("clippy").table if name in _GROUPS]
        groups += [Value("workspace")] if lints.at("workspace").text == "true" else []
        if lints.table:
            yield "", Value({"lints": lints, "groups": Value(groups, lints.row)}, lints.row)


CARGO = Tool(
    "Cargo",
    {"Cargo.toml": ""},
    {"lints.*.*": RULE, "lints.workspace": ON},
    _lint_sections,
    presets="groups",
    is_always_on=True,
)
CLIPPY = Tool(
    "Clippy",
    {"clippy.toml": "", ".clippy.toml": ""},
    {"*-threshold": CEILING, **each("allow-*", OFF)},
)
RUSTC = Tool(
    "Cargo",
    {"config.toml": "build.rustflags"},
    {
        "-A --allow": IGNORED,
        "-D --deny": REQUIRED,
        **each("--skip --exclude --cap-lints", IGNORED),
    },
    lambda flags: [("", options_in(flags))],
)

TOOLS = (CARGO, CLIPPY, RUSTC)
