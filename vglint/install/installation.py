"""Planning to add vglint to the agents' settings, and to take it out again."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vglint.guard.catalog import Profile
from vglint.hosts.wire import HOST_NAMES
from vglint.install.hosts.command import HookCommand, hook_program
from vglint.install.hosts.hook_file import HookFile, hook_files, is_portable, is_present
from vglint.install.hosts.hook_table import HookTable
from vglint.install.hosts.obstacles import CODEX_TRUST_STEP
from vglint.install.plan import FileChange, Plan
from vglint.install.receipt import load_receipt
from vglint.model.errors import UsageError

_ONLY_WHEN_NAMED = ("gemini",)
_CODEX_TRUST = f"Codex skips hooks until you trust them, and only you can: {CODEX_TRUST_STEP}."
_CODEX_MOVED = "Codex trusts a hook by its position, so it will ask again about those that moved."
_PROJECT_TRUST = "Most hosts run a project's hooks only once you trust the project."
_CLOUD = (
    "Copilot's hooks run the `vglint` on the PATH, and do nothing without it. For the cloud agent,"
    " commit them, and install vglint in .github/workflows/copilot-setup-steps.yml."
)
_LOCAL_PATH = (
    "The hooks, but for Copilot's, hold this machine's path to vglint: do not commit them."
)


def hosts_found(project: Path | None) -> list[str]:
    return [
        host
        for host in HOST_NAMES
        if (is_present(host, project) and host not in _ONLY_WHEN_NAMED) or _in_use(host, project)
    ]


def plan_install(hosts: Sequence[str], project: Path | None, profile: Profile | None) -> Plan:
    """Without a profile, an installation keeps the one that it has."""
    plan = Plan()
    for host in hosts:
        file, standing = _in_use(host, project) or (hook_files(host, project)[0], None)
        chosen = profile or (standing.profile if standing else Profile.CORE)
        program = ("vglint",) if is_portable(host, project) else hook_program()
        if _plan_file(plan, file, HookCommand(program, host, chosen)):
            plan.notes += [_CODEX_TRUST] * (host == "codex") + [_CLOUD] * is_portable(host, project)
    if project and plan.changes:
        plan.notes += [_PROJECT_TRUST] * bool(set(hosts) - {"claude", "opencode"})
        plan.notes += [_LOCAL_PATH] * (set(hosts) != {"copilot"})
    return plan


def plan_uninstall(hosts: Sequence[str], project: Path | None) -> Plan:
    plan = Plan()
    for host in hosts:
        for file in hook_files(host, project):
            _plan_file(plan, file, None)
    return plan


def _in_use(host: str, project: Path | None) -> tuple[HookFile, HookCommand] | None:
    for file in hook_files(host, project):
        with suppress(UsageError):  # It is reported if it is the one to be written.
            if command := file.parse(file.read()).command:
                return file, command
    return None


def _plan_file(plan: Plan, file: HookFile, command: HookCommand | None) -> bool:
    """Makes the file run `command`, or no vglint at all. Says whether that changes it."""
    planned = len(plan.changes)
    with plan.refusing():
        before = file.read()
        if command or b"vglint" in (before or b""):
            plan.add(_change(file, before, command))
            if command is None and _moves_trusted_hooks(file, before):
                plan.notes.append(_CODEX_MOVED)
    return len(plan.changes) > planned


def _change(file: HookFile, before: bytes | None, command: HookCommand | None) -> FileChange:
    old, new, receipt = file.parse(before), file.parse(before), load_receipt()
    kept = receipt.parts.get(str(file.path), ())
    try:
        if command:
            new.install(command, kept)
        else:
            new.uninstall(kept)
        # A link is the user's own doing, so it stays, and leads to settings that are empty.
        blank = b"{}\n" if file.path.is_symlink() and isinstance(new, HookTable) else None
        after = new.text.encode() or receipt.files.get(str(file.path), blank)
    except ValueError as error:
        raise UsageError(f"{file.path}: {error}") from None
    return FileChange(
        path=file.path,
        before=before,
        after=after,
        ours_before=old.our_part(),
        ours_after=new.our_part(),
        empty_parts=old.empty_parts,
    )


def _moves_trusted_hooks(file: HookFile, content: bytes | None) -> bool:
    hooks = file.parse(content)
    is_codex = file.host == "codex"
    return (
        is_codex and isinstance(hooks, HookTable) and any(map(hooks.is_followed, hooks.entries()))
    )
