"""`vglint guard remove`, `enable`, `disable`, `mode`, `config` and `import`."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from vglint.cli.guard.adding import warn_of_unanswerable
from vglint.cli.guard.reports import AddAction
from vglint.cli.terminal import agrees, complain, is_interactive
from vglint.guard.catalog import BUILT_IN, Profile
from vglint.install.jev_import import import_jev, jev_file
from vglint.install.user_settings import Draft
from vglint.model.errors import UsageError
from vglint.model.text import counted, decode, printable
from vglint.system.processes import run_attached

_MODES = {
    "guard": "The guard blocks and asks.",
    "observe": "The guard only tells you what it would block or ask. It still masks and hides.",
}


def add_actions(add: AddAction) -> None:
    for name, purpose, action in (
        ("remove", "delete one of your rules", _remove),
        ("enable", "switch a rule or a built-in check on", _switch),
        ("disable", "switch a rule or a built-in check off", _switch),
    ):
        parser = add(name, help=purpose)
        parser.add_argument("id", metavar="ID", help="as `vglint guard rules` lists it")
        parser.set_defaults(action=action, is_on=name == "enable")
    mode = add("mode", help="block and ask, or only tell you")
    mode.add_argument("mode", choices=_MODES)
    mode.set_defaults(action=_mode)
    config = add("config", help="edit your config in $EDITOR; without a terminal, print it")
    config.add_argument("--stdin", action="store_true", help="replace it with standard input")
    config.set_defaults(action=_config)
    importing = add("import", help="take over the rules and switches of a jev-guard.json")
    importing.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="default: the one that Pi uses"
    )
    importing.set_defaults(action=_import)


def _remove(arguments: argparse.Namespace) -> int:
    draft = Draft()
    draft.remove_rule(arguments.id)
    draft.save()
    print(f"Removed `{printable(arguments.id)}`.")
    return 0


def _switch(arguments: argparse.Namespace) -> int:
    draft = Draft()
    draft.switch(arguments.id, arguments.is_on)
    draft.save()
    _say_switched(arguments.id, arguments.is_on)
    return 0


def _say_switched(name: str, is_on: bool) -> None:
    profile = BUILT_IN.get(name, Profile.MINIMAL)
    where = "" if profile is Profile.MINIMAL else f", where the profile is at least `{profile}`"
    print(f"`{name}` is on{where}." if is_on else f"`{name}` is off.")


def _mode(arguments: argparse.Namespace) -> int:
    draft = Draft()
    draft.set_mode(arguments.mode)
    draft.save()
    print(_MODES[arguments.mode])
    return 0


def _import(arguments: argparse.Namespace) -> int:
    draft, path = Draft(), arguments.file or jev_file()
    imported = import_jev(path, draft)
    draft.save()
    print(f"Added {counted(len(imported.rules), 'rule')} from {printable(str(path))}.")
    for name, is_on in imported.switches.items():
        _say_switched(name, is_on)
    warn_of_unanswerable(imported.rules)
    return 0


def _config(arguments: argparse.Namespace) -> int:
    draft = Draft()
    if arguments.stdin:
        draft.text = decode(sys.stdin.buffer.read())
        if not draft.text.strip():  # More likely a broken pipeline than a wish to lose every rule.
            raise UsageError("nothing was changed: standard input is empty")
        draft.save()
    elif not is_interactive():
        sys.stdout.write(draft.text)
        return 0
    elif not _edit(draft):
        return 1
    print("Saved.")
    return 0


def _edit(draft: Draft) -> bool:
    """The editor gets a copy, so that no hook ever reads a half-finished config."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "config.toml")
        copy.write_text(draft.text, encoding="utf-8")
        while True:
            if status := run_attached([*_editor(), str(copy)]):
                raise UsageError(f"nothing was changed: the editor exited with {status}")
            draft.text = decode(copy.read_bytes())
            try:
                draft.save()
            except UsageError as error:
                complain(str(error))
                if not agrees("Edit it again?"):
                    return False
            else:
                return True


def _editor() -> list[str]:
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        return shlex.split(named) or ["notepad" if os.name == "nt" else "vi"]
    except ValueError:
        raise UsageError("$VISUAL or $EDITOR has an unclosed quote") from None
