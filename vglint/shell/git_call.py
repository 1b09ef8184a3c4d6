"""A git command, with git's own options set apart."""

from dataclasses import replace
from typing import NamedTuple

from vglint.shell.command import Command
from vglint.shell.options import Options, parse_options

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_VALUED = {
    "commit": "-m --message -F --file -C -c -t --author --date --fixup --squash --trailer",
    "merge": "-m -F -s -X",
    "push": "-o --push-option --repo --receive-pack",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --orphan",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "archive": "-o --output --format --prefix --remote",
    "stash": "-m --message",
    "config": "-f --file --type --default",
}


class GitCall(NamedTuple):
    verb: str
    options: Options
    settings: list[str]
    """Each `-c KEY=VALUE`."""
    command: Command
    """Moved to the folder that git would work in."""


def git_call(command: Command) -> GitCall | None:
    """None for any other program, or if git would only show help or what it would do."""
    if command.program != "git":
        return None
    own = parse_options(command.arguments, _GLOBAL_VALUED, in_front=True)
    if not own.operands:
        return None
    for word in own.values("-C") + own.values("--work-tree"):
        command = replace(command, folder=command.locate(word.text or "."))
    verb = own.texts[0]
    attached = "-u -S" if verb == "commit" else ""
    options = parse_options(own.operands[1:], _VALUED.get(verb, ""), attached=attached)
    is_rehearsal = verb in ("push", "clean", "rm", "prune") and options.has("-n")
    if is_rehearsal or options.has("-h --help --dry-run"):
        return None
    return GitCall(verb, options, [word.text for word in own.values("-c")], command)
