"""Adding vglint to git's hook files, beside whatever they already run."""

import os
import re
import shlex
import stat
from dataclasses import dataclass
from pathlib import Path

from vglint.snapshot.git import Repository
from vglint.system.drafts import drafted

HOOKS = ("pre-commit", "pre-push")
PYTHON_SETTING = "vglint.python"
"""Where this clone's vglint is. Hook files hold no such path, since teams commit them."""

_SHEBANG = b"#!/bin/sh\n"
_BLOCK = """\
# >>> vglint: written by `vglint init`; delete these lines to remove it
vglint_hook() {{
  if vglint_python=$(git config {setting}) && [ -x "$vglint_python" ]; then
    "$vglint_python" -P -m vglint git-hook "$1"
  else
    vglint git-hook "$1"
  fi
}}
{call}# <<< vglint
"""
_CALLS = {
    "pre-commit": "vglint_hook pre-commit || exit\n",
    # The rest of the script needs the same standard input.
    "pre-push": """\
vglint_refs=$(cat)
printf '%s\\n' "$vglint_refs" | vglint_hook pre-push || exit
[ -z "$vglint_refs" ] || exec <<VGLINT_REFS
$vglint_refs
VGLINT_REFS
""",
}
_KEPT = ".before-vglint"
_RUN_KEPT = 'kept="$(dirname "$0")/../"{path}\n[ ! -x "$kept" ] || exec "$kept" "$@"\n'
_OUR_LINES = re.compile(rb"^# >>> vglint.*?^# <<< vglint[^\n]*\n?", re.MULTILINE | re.DOTALL)
_CALLS_US = rb"(?m)^[^#\n]*vglint.*git-hook"
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z)?sh(?:\s|$)|(?!#!)")
# Husky 5 to 8 start the script again from this line, so all above it runs twice.
_PREAMBLE = re.compile(rb"(?:#!.*\n)?(?:(?:[ \t\r]*\n|#.*\n)*+\. .*_/husky\.sh.*\n)?")


class CannotInstallError(Exception):
    """Installing would harm another hook or another repository."""


@dataclass(frozen=True)
class HookEdit:
    path: Path
    content: bytes
    moved_to: Path | None = None
    """Where the file now at `path` goes. The new one runs it."""

    def apply(self) -> None:
        is_new = self.moved_to or not self.path.exists()
        target = self.path if is_new else self.path.resolve()
        with drafted(target, self.content) as draft:
            if is_new:
                draft.chmod(draft.stat().st_mode | stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH)
            if self.moved_to:
                _link_neighbours(self.path.parent, self.moved_to.parent)
                self.path.rename(self.moved_to)
            draft.replace(target)


def _link_neighbours(folder: Path, twin: Path) -> None:
    """A moved hook may load the files that were beside it."""
    twin.mkdir(exist_ok=True)
    for name in os.listdir(folder):
        is_hook = name.removesuffix(".legacy") in HOOKS or name.endswith(".sample")
        if not is_hook and not name.startswith(".pre-") and not os.path.lexists(twin / name):
            (twin / name).symlink_to(Path("..", folder.name, name))


def plan_hook(repository: Repository, hook: str) -> HookEdit | None:
    """None if the hook already runs vglint. Raises CannotInstallError."""
    block = _BLOCK.format(setting=PYTHON_SETTING, call=_CALLS[hook]).encode()
    path, must_be_executable = _hook_file(repository, hook)
    if not os.path.lexists(path):
        return HookEdit(path, _SHEBANG + block)
    old = path.read_bytes() if path.is_file() else b""
    is_live = path.is_file() and (os.access(path, os.X_OK) or not must_be_executable)
    if ours := _OUR_LINES.search(old):
        if not is_live:
            raise CannotInstallError(f"{path} is switched off, as it is not executable")
        new = old[: ours.start()] + block + old[ours.end() :]
        return None if new == old else HookEdit(path, new)
    if is_live and re.search(_CALLS_US, old):
        return None
    if is_live and _SHELL.match(old) and b"\0" not in old and not path.is_symlink():
        # Near the top, since a script may end by `exec` or `exit`.
        old += b"" if old.endswith(b"\n") else b"\n"
        head = preamble[0] if (preamble := _PREAMBLE.match(old)) else b""
        return HookEdit(path, head + block + old[len(head) :])
    # It keeps its name and its depth, since it may dispatch on the one or link through the other.
    folder = path.parent.resolve()
    kept = folder.with_name(folder.name + _KEPT) / path.name
    if os.path.lexists(kept):
        raise CannotInstallError(f"{kept} is in the way")
    run_kept = _RUN_KEPT.format(path=shlex.quote(f"{kept.parent.name}/{kept.name}"))
    return HookEdit(folder / path.name, _SHEBANG + block + os.fsencode(run_kept), kept)


def runs_vglint(repository: Repository, hook: str) -> bool:
    """Raises CannotInstallError if hooks are switched off."""
    path, must_be_executable = _hook_file(repository, hook)
    if not path.is_file() or not re.search(_CALLS_US, path.read_bytes()):
        return False
    if must_be_executable and not os.access(path, os.X_OK):
        raise CannotInstallError(f"{path} is switched off, as it is not executable")
    return True


def _hook_file(repository: Repository, hook: str) -> tuple[Path, bool]:
    """The file to write, and whether it runs only if it is executable."""
    folder = repository.git_path("hooks")
    if os.path.lexists(folder) and not folder.is_dir():
        raise CannotInstallError(f"hooks are switched off, as {folder} is not a folder")
    if _is_shared(repository):
        raise CannotInstallError(f"your other repositories share the hooks in {folder}")
    # Hook managers write their own files afresh, but each runs one that is left to the user.
    if folder.name == "_" and ((folder / "h").exists() or folder.parent.name == ".husky"):
        return folder.parent / hook, False
    path = folder / hook
    if path.is_file() and b"File generated by pre-commit" in path.read_bytes():
        return folder / f"{hook}.legacy", True
    return path, True


def _is_shared(repository: Repository) -> bool:
    if not os.path.isabs(repository.setting("core.hooksPath", "path")):
        return False
    return repository.git("config", "--show-scope", "core.hooksPath").startswith(
        (b"global", b"system")
    )
