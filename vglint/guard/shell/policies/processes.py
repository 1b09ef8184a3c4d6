"""Ending or unscheduling work that the agent did not start."""

import re
from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.options import parse_options

KILL = Policy(
    "kill-by-name",
    "would end {}, the user's other programs and this agent among them",
    "end the one process by its id, or match its whole command line with `pkill -f`",
)
CRONTAB = Policy(
    "replace-crontab",
    "would drop every job in the crontab, of which there is no copy",
    "add to the output of `crontab -l`",
)
# Each of these runs many unrelated programs, so its name picks out none of them.
_RUNTIME = re.compile(
    r"\^?(?:node(?:js)?|python[\d.]*|java|ruby|php|perl|bun|deno|dotnet|npm|npx|(?:ba|z|)sh"
    r"|pwsh|powershell|tmux|sshd?|code|electron|claude|codex|gemini|[.*]+)(?:\.exe|\*)?\$?",
    re.IGNORECASE,
)
_MATCHER_VALUED = "-u -U -g -G -P -s -t --user --signal --parent"
_MOST_STAGES = 8


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if command.is_remote:
        return
    if command.program == "crontab" and _replaces_crontab(command, site):
        yield CRONTAB.on()
    elif command.program in ("pkill", "killall", "taskkill"):
        yield from _matched(command)
    elif command.program == "kill":
        if "-1" in command.texts[1:]:
            yield KILL.on("every process")
        for word in command.arguments:
            yield from _listed(word.source)


def _matched(command: Command) -> Iterator[Objection]:
    options = parse_options(command.arguments, _MATCHER_VALUED)
    if options.has("-P --parent -g -s -t -n --newest"):
        return
    if not options.operands and options.has("-u -U --user"):
        yield KILL.on("every process")
    yield from (KILL.on(f"every `{n}` process") for n in options.texts if _RUNTIME.fullmatch(n))


def _listed(lister: Command | None) -> Iterator[Objection]:
    """For the ids that a pipeline prints. One filter that is narrow makes the whole narrow."""
    patterns: list[str] = []
    for _ in range(_MOST_STAGES):
        if lister and lister.program in ("grep", "egrep", "rg"):
            options = parse_options(lister.arguments)
            patterns += [] if options.has("-v") else options.texts
        elif lister and lister.program in ("pgrep", "pidof") and not patterns:
            yield from _matched(lister)
        elif lister and lister.program == "ps":
            # `[n]ode` keeps the search itself out of the list.
            names = [re.sub(r"[\[\]]", "", pattern) for pattern in patterns]
            if names and all(map(_RUNTIME.fullmatch, names)):
                yield KILL.on(f"every `{names[0]}` process")
        lister = lister.upstream if lister else None


def _replaces_crontab(command: Command, site: Site) -> bool:
    options = parse_options(command.arguments, "-u")
    has_read_it = any(
        one.program == "crontab" and "-l" in one.texts for one in site.before(command)
    )
    return not has_read_it and not options.has("-l -e -h --help -V -T")
