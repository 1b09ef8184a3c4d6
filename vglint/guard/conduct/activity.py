"""What a finished tool did, as far as its event shows."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from vglint.guard.context import Context
from vglint.guard.events import Edit, Event, Shell
from vglint.guard.shell.syntaxes import read_command
from vglint.shell.command import Command, Joint
from vglint.shell.outputs import output_of
from vglint.shell.phrases import Phrases
from vglint.syntax.dialects import dialect_of, is_in_another_language

_READERS = Phrases("""
    cat|bat|head|tail|less|more|nl|ls|tree|stat|file|wc|du|diff|cmp|od|xxd|strings
    rg|grep|egrep|fgrep|ag|ack|fd|fdfind|find|awk|jq|which
    sed !-i*|--in-place*|-Ei*|-ri*|-ni*
    git status|diff|log|show|grep|blame|ls-files|ls-tree|rev-parse|cat-file|shortlog
    vglint find|rule|graph
""")
# Neither a read nor an action.
_INCIDENTAL = ("cd", "pwd", "echo", "printf", "true", "set", "sort", "uniq", "cut", "tr", "column")
_ALSO_BUILT = (".proto", ".sql", ".gradle")
_NOT_BUILT = ("instructions", "agent-settings")
# How the usual tools report a failure. Each is bounded, so that matching stays linear.
_FAILURE = re.compile(
    r"""
    \b[1-9]\d{0,6}\ (?:failed|failing|failures?|errors?)\b(?!\ \(\d+\ fixed,\ 0\ remaining)
    | ^\W{0,8}(?:FAIL|FAILED|FAILURE|ERROR|BUILD\ FAIL(?:ED|URE)|not\ ok)\b
    | ^(?:error(?:\[\w+\])?:|fatal:|panic:|Traceback\ \(most|npm\ (?:error|ERR!))
    | ^\w{0,60}Error:
    | ^g?make(?:\[\d+\])?:\ \*\*\*
    | ^\S{1,300}\.go:\d+:\d+:\s | ^\S{1,300}:\d+:\d+:\ [A-Z]{1,4}\d{3,4}\b
    | ^(?:Killed|Terminated)$ | \b[Cc]ommand\ timed\ out\b
    | ^\W{1,2}\ fail\ [1-9]
    | \berror\ (?:TS\d+|Command\ failed) | \bELIFECYCLE\b | \bno\ tests\ ran\b
    | :\ (?:command\ not\ found|not\ found|No\ module\ named|No\ such\ file\ or\ directory)
    """,
    re.MULTILINE | re.VERBOSE,
)
_PASS = re.compile(
    r"""
    \b[1-9]\d{0,6}\ (?:passed|passing)\b | \b0\ (?:errors|failed|failures|issues|remaining)\b
    | ^(?:OK|PASS|ok|Success:)(?:\s|$) | ^\W{1,2}\ fail\ 0 | ^\s{0,8}Finished\ .{0,80}target
    | \bAll\ (?:checks|tests)\ passed | \bBUILD\ SUCCE | \bCompiled\ successfully
    | \bbuilt\ in\ \d | :\ no\ findings\b
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLOSING_LINES = 8
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TAIL = 4000


def has_failed(event: Event) -> bool:
    """Where the host gives no exit status, the end of a command's output stands in for it."""
    if event.has_failed is not None or not isinstance(event.action, Shell):
        return bool(event.has_failed)
    output = _COLOUR.sub("", str(event.result or "")[-_TAIL:])
    return bool(_FAILURE.search(output)) and not only_reads(event.action)


def shows_a_pass(event: Event, later: Sequence[Command]) -> bool:
    """With no exit status, silence proves nothing. `&& echo` among the `later` commands does."""
    if event.has_failed is not None:
        return not event.has_failed
    lines = _COLOUR.sub("", str(event.result or "")[-_TAIL:]).strip().splitlines()
    is_chained = all(command.joint is Joint.AND for command in later[:-1])
    echoed = output_of(later[-1]) if later and is_chained else None
    if echoed and lines[-1:] == [echoed.text.strip()]:
        return True
    return bool(_PASS.search("\n".join(lines[-_CLOSING_LINES:])))


def only_reads(shell: Shell) -> bool:
    commands = read_command(shell).commands
    return any(map(_READERS.match, commands)) and all(map(is_passive, commands))


def is_passive(command: Command) -> bool:
    """Whether it certainly changes no file."""
    writes = any(r.writes and not r.target.text.startswith("/dev/") for r in command.redirects)
    is_reader = command.program in _INCIDENTAL or _READERS.match(command)
    return is_reader and not writes and "-delete" not in command.texts


def is_source(path: str) -> bool:
    """Whether it is code or config, which a test or a build could be broken by."""
    dialect = dialect_of(path)
    if dialect:
        return dialect.name not in _NOT_BUILT
    return is_in_another_language(path) or path.endswith(_ALSO_BUILT)


def edited_paths(context: Context) -> list[str]:
    """The project's files that the tool has just edited, each once."""
    edit = context.event.action
    if not isinstance(edit, Edit) or context.event.has_failed:
        return []
    project = context.workspace.project
    paths = {Path(os.path.realpath(operation.target)) for operation in edit.operations}
    return sorted(project.relative(path) for path in paths if path.is_relative_to(project.root))
