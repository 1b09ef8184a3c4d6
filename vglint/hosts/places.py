"""Where each host keeps its hooks, its instructions and its MCP servers."""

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
    """That may hold hooks, in either folder. The first is the one that vglint writes."""
    instructions: tuple[str, ...]
    """The host reads the files of the first group that a folder has any of."""
    servers: tuple[str, str]
    """The file of MCP servers: from the user's folder, and from a project's root."""
    user_instructions: tuple[str, ...] | None = None
    """In the user's folder, if they differ."""
    switches: tuple[str, ...] = ()
    """Other files, in either folder, that can switch hooks off."""

    def user_folder(self) -> Path:
        moved = os.environ.get(self.variable)
        return Path(moved, self.below_variable) if moved else Path.home() / self.below_home


PLACES = {
    "claude": Places(
        *("CLAUDE_CONFIG_DIR", "", ".claude", ".claude"),
        files=("settings.json", "settings.local.json"),
        instructions=("CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", "AGENTS.md"),
        servers=(".claude.json", ".mcp.json"),
        user_instructions=("CLAUDE.md",),
    ),
    "codex": Places(
        *("CODEX_HOME", "", ".codex", ".codex"),
        files=("hooks.json", "config.toml"),
        instructions=("AGENTS.override.md", "AGENTS.md"),
        servers=("config.toml", ".codex/config.toml"),
    ),
    "copilot": Places(
        *("COPILOT_HOME", "", ".copilot", ".github"),
        files=("hooks/vglint.json",),
        instructions=("AGENTS.md CLAUDE.md .github/copilot-instructions.md",),
        servers=("mcp-config.json", ".github/mcp.json"),
        user_instructions=("copilot-instructions.md",),
        switches=("settings.json", "copilot/settings.json", "copilot/settings.local.json"),
    ),
    "cursor": Places(
        *("", "", ".cursor", ".cursor"),
        files=("hooks.json",),
        instructions=("AGENTS.md",),
        servers=("mcp.json", ".cursor/mcp.json"),
        user_instructions=(),
    ),
    "gemini": Places(
        *("GEMINI_CLI_HOME", ".gemini", ".gemini", ".gemini"),
        files=("settings.json",),
        instructions=("GEMINI.md",),
        servers=("settings.json", ".gemini/settings.json"),
    ),
    "opencode": Places(
        *("XDG_CONFIG_HOME", "opencode", ".config/opencode", ".opencode"),
        files=("plugins/vglint.ts",),
        instructions=("AGENTS.md", "CLAUDE.md"),
        servers=("opencode.json", "opencode.json"),
        user_instructions=("AGENTS.md", "~/.claude/CLAUDE.md"),
    ),
    "pi": Places(
        *("PI_CODING_AGENT_DIR", "", ".pi/agent", ".pi"),
        files=("extensions/vglint.ts",),
        instructions=("AGENTS.override.md", "AGENTS.md", "CLAUDE.md"),
        servers=("mcp.json", ".pi/mcp.json"),
    ),
}


def host_folder(host: str, project: Path | None) -> Path:
    """A project's, or else the user's."""
    return project / PLACES[host].in_project if project else PLACES[host].user_folder()


def instruction_groups(host: str, folder: Path | None) -> list[list[Path]]:
    """Of a folder in a project, or else the user's."""
    places = PLACES[host]
    own = None if folder else places.user_instructions
    top = folder or places.user_folder()
    groups = places.instructions if own is None else own
    return [[top / os.path.expanduser(name) for name in group.split()] for group in groups]


def instruction_files(host: str, cwd: Path) -> tuple[Path, ...]:
    """The user's, and those from the repository's root down to `cwd`."""
    cwd = Path(os.path.realpath(cwd))
    top = next((up for up in (cwd, *cwd.parents) if os.path.exists(up / ".git")), cwd)
    folders = [up for up in (*reversed(cwd.parents), cwd) if up.is_relative_to(top)]
    found: list[Path] = []
    for folder in (None, *folders):
        groups = instruction_groups(host, folder)
        found += next(filter(None, ([*filter(os.path.isfile, group)] for group in groups)), [])
    return tuple(found)


def settings_files() -> tuple[Path, ...]:
    """The user's are absolute, and any project's are relative."""
    found: list[Path] = []
    for places in PLACES.values():
        folder = places.user_folder()
        for name in (*places.files, *places.switches):
            found += (folder / name, Path(places.in_project, name))
    # The user's may be links into a dotfiles repository, where an agent could edit them too.
    return (*found, *(Path(os.path.realpath(path)) for path in found if path.is_absolute()))
