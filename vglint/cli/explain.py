"""`vglint guard explain`: the verdict on a shell command, and why. The command is never run."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

from vglint.guard.events import Shell
from vglint.guard.shell.check import rule_on
from vglint.guard.shell.policy import shown
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.places import settings_files
from vglint.shell.command import Command
from vglint.workspace.workspaces import Workspaces


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("line", metavar="COMMAND", help="as one argument, or - to read stdin")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(action=_explain)


def _explain(arguments: argparse.Namespace) -> int:
    line = arguments.line
    if line == "-":
        line = sys.stdin.buffer.read().decode(errors="replace")
    script = read_command(Shell(line, Path.cwd()))
    rulings = [
        *dict.fromkeys(rule_on(script, Path.cwd(), Workspaces(os.environ), settings_files()))
    ]
    effect = Verdict([ruling.remark() for ruling in rulings]).effect
    verdict = "pass" if effect is Effect.RECORD else effect.value
    if arguments.json:
        report = {
            "verdict": verdict,
            "reasons": [ruling._asdict() for ruling in rulings],
            "commands": [*map(_described, script.commands)],
            "syntax_error": script.has_syntax_error,
        }
        print(json.dumps(report, indent=2))
        return 0
    print(verdict)
    for ruling in rulings:
        print(f"  {ruling.effect}[{ruling.policy}] {ruling.reason}\n    instead: {ruling.instead}")
    print("read, despite a syntax error, as:" if script.has_syntax_error else "read as:")
    for command in script.commands:
        print(f"  {_line(command)}")
    return 0


def _described(command: Command) -> dict[str, object]:
    return {
        "words": [shown(word.text) for word in command.words],
        "folder": command.folder and shown(str(command.folder)),
        "wrappers": [*map(shown, command.wrappers)],
        "joint": command.joint,
    }


def _line(command: Command) -> str:
    notes = [f"through {', '.join(command.wrappers)}"] if command.wrappers else []
    if command.folder != Path.cwd():
        notes.append(f"in {command.folder or 'an unknown folder'}")
    words = [word.text if word.is_glob else shlex.quote(word.text) for word in command.words]
    words += (
        "<< ..." if operator == "<<" else f"{operator} {shlex.quote(target.text)}"
        for operator, target, _ in command.redirects
    )
    return shown(" ".join(words) + (f"  ({'; '.join(notes)})" if notes else ""))
