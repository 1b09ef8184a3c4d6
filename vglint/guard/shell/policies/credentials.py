"""Showing or sending the files that hold credentials. Using or listing one passes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.model.paths import real
from vglint.model.words import word_set
from vglint.secrets.files import DOTENV, holds_credentials
from vglint.shell.command import LONGEST_PATH, Command, Word
from vglint.shell.find_query import FindQuery
from vglint.shell.git_call import git_call
from vglint.shell.globs import as_pattern
from vglint.shell.one_liners import one_liner
from vglint.shell.options import parse_options

READ = Policy(
    "read-credentials",
    "would expose the credentials in {}",
    "read an example file, or list only the names (`cut -d= -f1 .env`)",
)
_SHOWERS = word_set(
    "cat tac nl head tail less more bat batcat view vi vim nano strings xxd od hexdump base64"
    " base32 sort uniq cut paste rev fold column diff sdiff comm tee tr dd xargs envsubst pbcopy"
    " xclip nc ncat tar zip gzip"
)
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_SCRIPTED = ("sed", "awk", "gawk", "jq", "yq", "perl")
_SEARCH_VALUED = "-e -f -A -B -C -m -g -t -T --regexp --glob --type --include --exclude"
_QUIET = "-q --quiet -c --count -l -L --files-with-matches --files-without-match"
_COPIERS = {"cp": "", "scp": "-i -o -P", "rsync": "-e --exclude"}
_UPLOADS = "-T --upload-file --post-file"
_PASTES = (("gist", "create"), ("gist", "new"), ("snippet", "create"), ("release", "upload"))
_DROPS_VALUES = {
    "wc": "",
    "cut": r"^(?=.*-d ?=)(?=.*-f ?1(?![-,\d]))",
    "awk": r"-F ?= .*\{ ?print \$1 ?\}",
    "sed": r"s(.)=\.[*+]\$?\1[^&\\]*$",
    "grep": r"(?:^| )-[a-zA-Z]*(?:[qc]|o[a-zA-Z]* (?:-\w )?\^[^.= ]*=?(?: |$))",
}
_MOST_STAGES = 8
_LOADERS = ("=", "env", "eval", "source", ".")


def judge_read(path: Path, site: Site) -> Iterator[Objection]:
    if holds_credentials(path) or (os.path.islink(path) and holds_credentials(real(path))):
        yield READ.on(site.show(path))


def judge(command: Command, site: Site) -> Iterator[Objection]:
    yield from _judge_files(command, site, is_loading=command.captor in _LOADERS)
    if command.program in ("echo", "printf") and not command.captor:
        for source in {word.source for word in command.words}:
            if source and source.captor in _LOADERS:
                yield from _judge_files(source, site, is_loading=False)


def _judge_files(command: Command, site: Site, *, is_loading: bool) -> Iterator[Objection]:
    """A dotenv file is there to be loaded into variables."""
    for word in _exposed(command):
        for path in _named(word, command, site):
            objections = [*judge_read(path, site)]
            is_loaded = objections and is_loading and DOTENV.fullmatch(path.name)
            if objections and not is_loaded and not _keeps_only_names(command, site):
                yield from objections


def _named(word: Word, command: Command, site: Site) -> list[Path]:
    if word.source and word.source.program == "find":
        query = FindQuery(word.source.arguments)
        names = query.names or ["*"]
        return [Path(root.text, name) for root in query.roots for name in names]
    return site.paths(word, command) or [Path(as_pattern(word.text))]


def _exposed(command: Command) -> list[Word]:
    """The files whose contents the command would print or send."""
    program = command.program
    fed = [redirect.target for redirect in command.redirects if redirect.operator == "<"]
    if program in _SEARCHERS:
        options = parse_options(command.arguments, _SEARCH_VALUED)
        files = options.operands[not options.has("-e -f --regexp") :]
        chosen = [Word(word.text) for word in options.values("--include -g --glob")]
        return [] if options.has(_QUIET) else files + chosen + fed
    if program in _SCRIPTED:
        options = parse_options(command.arguments, "-e -f -F -v --arg --argjson", attached="-i")
        skipped = (not options.has("-e -f") or program == "jq") + len(
            options.values("--arg --argjson")
        )
        return [] if options.has("-i --in-place") else options.operands[skipped:] + fed
    if program in _SHOWERS or not program:
        return _shown(command) + fed
    if inline := one_liner(command):
        return [*map(Word, inline.shows)]
    return _sent(command)


def _shown(command: Command) -> list[Word]:
    if command.program in ("tee", "tr"):
        return []
    if command.program == "dd":
        return [Word(text[3:]) for text in command.texts if text.startswith("if=")]
    valued = "--exclude" + " -x" * (command.program == "zip")
    return parse_options(command.arguments, valued).operands


def _pipeline_from(command: Command, site: Site) -> list[Command]:
    stages = [command]
    for later in site.after(command)[:_MOST_STAGES]:
        if later.upstream is stages[-1]:
            stages.append(later)
    return stages


def is_shown(command: Command, site: Site) -> bool:
    """Whether the values in its output reach the agent, rather than a file or another program."""
    *_, last = stages = _pipeline_from(command, site)
    files = (one for one in last.redirects if one.writes and not one.is_stderr)
    if any(not one.target.text.startswith("/dev/std") for one in files):
        return False
    if any(stage.program not in (*_SHOWERS, *_SEARCHERS, *_SCRIPTED) for stage in stages[1:]):
        return False
    if _keeps_only_names(command, site):
        return False
    printers = (one for one in site.after(last) if one.program in ("echo", "printf"))
    return not last.captor or any(
        is_shown(one, site) for one in printers if any(word.source is last for word in one.words)
    )


def is_dotenv(word: Word, command: Command, site: Site) -> bool:
    paths = _named(word, command, site)
    return any(DOTENV.fullmatch(path.name) and holds_credentials(path) for path in paths)


def _keeps_only_names(command: Command, site: Site) -> bool:
    """Whether the values are cut away, counted, or end up in another credential file."""
    stages = _pipeline_from(command, site)
    targets = (Path(one.target.text) for one in stages[-1].redirects if one.writes)
    return any(holds_credentials(target) for target in targets) or any(
        re.search(_DROPS_VALUES[stage.program], " ".join(stage.texts)[:LONGEST_PATH])
        for stage in stages
        if stage.program in _DROPS_VALUES
    )


def _sent(command: Command) -> list[Word]:
    if command.program in ("curl", "wget", "http"):
        options = parse_options(command.arguments, _UPLOADS)
        attached = [Word(text.rpartition("@")[2]) for text in command.texts if "@" in text]
        return attached + options.values(_UPLOADS)
    if command.program in _COPIERS:
        options = parse_options(command.arguments, _COPIERS[command.program])
        *sources, destination = options.operands or [Word("")]
        is_backup = DOTENV.fullmatch(Path(destination.text).name)
        leaves = not is_backup and re.search(r":|^/(?:dev|tmp)\b", destination.text)
        return [word for word in sources if leaves or not DOTENV.fullmatch(Path(word.text).name)]
    if command.program in ("gh", "glab") and command.texts[:2] in _PASTES:
        return parse_options(command.arguments[2:], "-d --desc -f --filename -t --title").operands
    if (call := git_call(command)) and call.verb in ("show", "cat-file"):
        return [Word(text.partition(":")[2]) for text in call.options.texts if ":" in text]
    return []
