"""Planning to give the agents the kit, to take it away, and to bring it up to date."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from vglint.hosts.places import host_folder
from vglint.install.hosts.hook_file import read_file
from vglint.install.kit_block import has_block, plan_blocks
from vglint.install.plan import FileChange, Plan, copy_path_for
from vglint.kit.prompts import Kind, loads, pattern, rendered, stamp
from vglint.model.errors import UsageError
from vglint.model.text import decode

_NOT_ON_PATH = "The kit tells agents to run `vglint`, which is not on your PATH: put it there."


@dataclass(frozen=True)
class Kit:
    """What to install. None keeps the choice that an installation has."""

    languages: Collection[str] | None = None
    has_agents: bool | None = None


def plan_kit(hosts: Sequence[str], project: Path | None, kit: Kit | None) -> Plan:
    """Makes the hosts have `kit`, or none."""
    plan = Plan()
    if project and project.resolve() == Path.home().resolve():
        project = None  # There, a project's folders are the user's.
    plan_blocks(plan, hosts, project, kit is not None, kit.languages if kit else None)
    for host in hosts:
        folder = host_folder(host, project)
        _plan_prompts(plan, host, folder, Kind.COMMANDS, kit is not None)
        if loads(host, Kind.AGENTS):
            is_kept = kit and kit.has_agents is None and _ours(host, folder, Kind.AGENTS)
            _plan_prompts(
                plan, host, folder, Kind.AGENTS, bool(is_kept or (kit and kit.has_agents))
            )
        elif kit and kit.has_agents:
            plan.notes.append(f"{host} loads no agents, so it gets none.")
    # Two hosts may share a folder through a link.
    plan.changes = [*{change.target: change for change in plan.changes}.values()]
    if kit and plan.changes and shutil.which("vglint") is None:
        plan.notes.append(_NOT_ON_PATH)
    return plan


def has_kit(host: str, project: Path | None) -> bool:
    return has_block(host, project) or bool(_ours(host, host_folder(host, project), Kind.COMMANDS))


def _plan_prompts(plan: Plan, host: str, folder: Path, kind: Kind, is_wanted: bool) -> None:
    current, ours = rendered(host, kind), _ours(host, folder, kind)
    wanted = current if is_wanted else {}
    for name in sorted(wanted.keys() | ours):
        path, text = folder / name, wanted.get(name)
        if name not in ours and (path.exists() or path.is_symlink()):
            plan.notes.append(f"{path} is yours, so it is left as it is.")
            continue
        with plan.refusing():
            before = read_file(path)
            old = decode(before or b"")  # Git may have changed the line endings.
            if old != text:
                is_altered = old not in ("", current.get(name))
                change = FileChange(
                    path=path,
                    before=before,
                    after=text.encode() if text else None,
                    ours_before=old,
                    ours_after=text or "",
                    copy_path=copy_path_for(path, old) if is_altered else None,
                    batch=f"vglint's {kind}, under {folder / Path(name).parts[0]}",
                )
                plan.add(change)


def _ours(host: str, folder: Path, kind: Kind) -> set[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.glob(pattern(host, kind)))
    return {name for name in names if _is_stamped(folder, name)}


def _is_stamped(folder: Path, name: str) -> bool:
    try:
        return stamp(name).encode() in (read_file(folder / name) or b"")
    except UsageError:
        return False
