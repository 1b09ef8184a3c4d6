"""Where each host keeps the settings that switch the guard on, and its instructions."""

import os
from pathlib import Path
from typing import NamedTuple


class Places(NamedTuple):
    variable: str
    """Moves the user's folder."""
    below_variable: str
    below_home: str
    in_project: str
    files: tuple[str, ...]
    """In either folder. The first is the one that vglint writes."""

    def user_folder(self) -> Path:
        moved = os.environ.get(self.variable)
        return Path(moved, self.below_variable) if moved else Path.home() / self.below_home


PLACES = {
    "claude": Places(
        "CLAUDE_CONFIG_DIR", "", ".claude", ".claude", ("settings.json", "settings.local.json")
    ),
    "codex": Places("CODEX_HOME", "", ".codex", ".codex", ("hooks.json", "config.toml")),
    "gemini": Places("GEMINI_CLI_HOME", ".gemini", ".gemini", ".gemini", ("settings.json",)),
    "pi": Places("PI_CODING_AGENT_DIR", "", ".pi/agent", ".pi", ("extensions/vglint.ts",)),
}
# A host reads the files of the first group that a folder has any of.
_INSTRUCTIONS = {
    "claude": ("CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", "AGENTS.md"),
    "codex": ("AGENTS.override.md", "AGENTS.md"),
    "gemini": ("GEMINI.md",),
    "pi": ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md"),
}


def host_folder(host: str, project: Path | None) -> Path:
    """A project's, or else the user's."""
    return project / PLACES[host].in_project if project else PLACES[host].user_folder()


def instruction_groups(host: str, folder: Path) -> list[list[Path]]:
    return [[folder / name for name in group.split()] for group in _INSTRUCTIONS[host]]


def instruction_files(host: str, cwd: Path) -> tuple[Path, ...]:
    """The user's, and those from the repository's root down to `cwd`."""
    cwd = Path(os.path.realpath(cwd))
    top = next((up for up in (cwd, *cwd.parents) if os.path.exists(up / ".git")), cwd)
    folders = [up for up in (*reversed(cwd.parents), cwd) if up.is_relative_to(top)]
    found: list[Path] = []
    for folder in (PLACES[host].user_folder(), *folders):
        groups = instruction_groups(host, folder)
        found += next(filter(None, ([*filter(os.path.isfile, group)] for group in groups)), [])
    return tuple(found)


def settings_files() -> tuple[Path, ...]:
    """The user's are absolute, and any project's are relative."""
    users = [places.user_folder() / name for places in PLACES.values() for name in places.files]
    projects = [
        Path(places.in_project, name) for places in PLACES.values() for name in places.files
    ]
    # The user's may be links into a dotfiles repository, where an agent could edit them too.
    return (*users, *map(Path, map(os.path.realpath, users)), *projects)
