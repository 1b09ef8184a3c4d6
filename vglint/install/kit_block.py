"""Planning the block of instructions: which file a host reads it from, and what it then holds."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from vglint.guard.user_config import user_config_path
from vglint.hosts.places import instruction_groups
from vglint.install.hosts.hook_file import is_present, read_file
from vglint.install.plan import FileChange, Plan, copy_path_for
from vglint.install.receipt import load_receipt
from vglint.kit.block import Instructions, render
from vglint.model.errors import UsageError
from vglint.model.text import decode

_IMPORTS_AGENTS = re.compile(rb"^@(\./)?AGENTS\.md\s*$", re.MULTILINE)
_PI_LOSES = "Pi reads the new AGENTS.md instead of CLAUDE.md: mention CLAUDE.md in it."


def plan_blocks(
    plan: Plan,
    hosts: Sequence[str],
    project: Path | None,
    is_wanted: bool,
    languages: Collection[str] | None = None,
) -> None:
    """Without languages, a block keeps those that it has."""
    names: dict[str, Path] = {}
    readers: dict[str, set[str]] = {}
    for host in hosts:
        chosen = _chosen_file(host, project) if is_wanted and _candidates(host, project) else None
        for path in _candidates(host, project):
            real = os.path.realpath(path)  # CLAUDE.md is often a link to AGENTS.md.
            names[real] = names.get(real, path) if path.is_symlink() else path
            readers.setdefault(real, set()).update([host] if path == chosen else [])
    for real, path in names.items():
        with plan.refusing():
            if readers[real] or b"<!-- vglint-" in _content(path):
                plan.add(_change(path, set(hosts), readers[real], project, languages))
    if project and _hides_claude_md_from_pi(plan, project):
        plan.notes.append(_PI_LOSES)


def has_block(host: str, project: Path | None) -> bool:
    for path in _candidates(host, project):
        with suppress(ValueError):
            if host in _parse(_content(path)).hosts:
                return True
    return False


def _candidates(host: str, project: Path | None) -> list[Path]:
    return [path for group in instruction_groups(host, project) for path in group]


def _chosen_file(host: str, project: Path | None) -> Path:
    """The one that the host reads already, since a new file could take that one's place."""
    candidates = _candidates(host, project)
    usual = next(path for path in candidates if path.name != "AGENTS.override.md")
    path = next(filter(_is_the_users, candidates), usual)
    agents = path.with_name("AGENTS.md")
    if host == "claude" and agents in candidates and _IMPORTS_AGENTS.search(_content(path)):
        return agents if agents.exists() else path
    return usual if path.name == "CLAUDE.local.md" else path


def _is_the_users(path: Path) -> bool:
    """Whether it would be there without the block, and be read."""
    content = _content(path)
    with suppress(ValueError):
        if _parse(content).block:
            return _removed(path, _parse(content)) is not None
    # Codex passes over an empty override.
    return bool(content.strip()) if path.name == "AGENTS.override.md" else path.is_file()


def _change(
    path: Path,
    hosts: set[str],
    readers: set[str],
    project: Path | None,
    languages: Collection[str] | None,
) -> FileChange:
    before = read_file(path)
    try:
        # A cloned repository could link it to any file.
        if project and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project)):
            raise ValueError("it is a link that leads out of the project")
        old = _parse(before or b"")
        block = ""
        if remaining := (old.hosts - hosts) | readers:
            # A project's file is shared with others, so the user's own instructions stay out of it.
            block = render(remaining, languages or old.languages, {} if project else _own())
        after = _encode(old.holding(block)) if block else _removed(path, old)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    after = before if block == old.block else after
    is_altered = old.block not in ("", render(old.hosts, old.languages, {} if project else _own()))
    return FileChange(
        path=path,
        before=before,
        after=after,
        ours_before=old.block,
        ours_after=block,
        copy_path=copy_path_for(path, old.block) if is_altered else None,
    )


def _removed(path: Path, old: Instructions) -> bytes | None:
    blank = b"" if path.is_symlink() else None
    return _encode(old.without_block()) or load_receipt().files.get(str(path), blank)


def _own() -> dict[str, str]:
    paths = sorted(user_config_path().with_name("instructions").glob("[!.]*.md"))
    texts = {path: decode(read_file(path) or b"") for path in paths}
    for path, text in texts.items():
        if "<!-- vglint-" in text or "\0" in text:
            raise UsageError(f"{path}: it must be UTF-8, without vglint's markers")
    return {path.stem: text for path, text in texts.items()}


def _hides_claude_md_from_pi(plan: Plan, project: Path) -> bool:
    is_new = any(c.path == project / "AGENTS.md" and c.before is None for c in plan.changes)
    return is_new and _is_the_users(project / "CLAUDE.md") and is_present("pi", project)


def _content(path: Path) -> bytes:
    """What cannot be read is reported only if it is to be written."""
    with suppress(UsageError):
        return read_file(path) or b""
    return b""


def _parse(content: bytes) -> Instructions:
    return Instructions(content.decode(errors="surrogateescape"))


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
