"""The `vglint` command: picks a subcommand, and turns errors into exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from vglint import __version__
from vglint.cli.terminal import complain
from vglint.model.errors import UsageError

# Each is a module of this package, with `configure(parser)` and `run(arguments)`.
COMMANDS = {
    "check": "lint a project",
    "init": "write a config and install git's hooks",
    "git-hook": "run as git's pre-commit or pre-push hook",
    "rule": "list the rules, or explain one",
    "find": "search the project's symbols, to reuse one instead of writing another",
    "members": "print what a module, class or type offers, to look before you guess",
    "graph": "print the module graph",
    "preflight": "say what to know before changing some files",
    "lsp": "serve an editor, as a language server",
    "mcp": "serve an agent, as an MCP server",
    "claim": "gather fresh evidence that work is merged, running, deployed or published",
    "install": "make coding agents call the guard",
    "uninstall": "undo `install`",
    "status": "say which agents are guarded in this project",
    "doctor": "look for faults in the installation",
    "hook": "judge one event from an agent's host",
    "guard": "look at what the guard does, set your own rules for it, and answer it",
    "observe": "see what the guard did: tables, metrics or an HTML report",
    "learn": "list what keeps going wrong, and turn a mistake into a rule",
    "skill": "accept or reject a skill, by its format and by recorded trials",
    "app-server": "run `codex app-server`, declining what the guard denies",
    "discard": "throw away uncommitted work, by a plan and with a copy kept",
    "gc": "archive old events, and clear away caches and finished worktrees",
    "server": "start, stop or look at the process that keeps hooks quick",
}
_EXAMPLES = """\
examples:
  vglint check                  lint the project around the current directory
  vglint check src/app.py       report on one file
  vglint rule stub-body         explain a rule
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """Only the module of the command in use is imported."""
    parser = _Parser(
        prog="vglint",
        description="A linter that stops AI coding agents from inventing code.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("-V", "--version", action="version", version=f"vglint {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(
            name, help=purpose, formatter_class=parser.formatter_class, allow_abbrev=False
        )
        if name == command:
            module = import_module(f"vglint.cli.{name.replace('-', '_')}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.configure(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(words)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return 141 if isinstance(error, BrokenPipeError) else 2
    finally:
        _drop_unwritable_output()


def _run(words: list[str]) -> int:
    """Raises OSError if nobody is left to hear of it."""
    try:
        try:
            arguments = build_parser(words[0]).parse_args(words)
            status: int = arguments.run(arguments)
        finally:
            print(end="", flush=True)
    except UsageError as error:
        complain(str(error))
        return 2
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or str(error)
        complain(f"{error.filename}: {reason}" if error.filename else reason)
        return 2
    return status


def _drop_unwritable_output() -> None:
    """Otherwise Python meets the same error again as it flushes at exit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
