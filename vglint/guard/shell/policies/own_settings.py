"""Switching the guard off or loosening it, which only the user may do."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.protected import protection_of
from vglint.guard.shell.command import Command, Word
from vglint.guard.shell.git_call import git_call
from vglint.guard.shell.one_liners import INTERPRETER
from vglint.guard.shell.options import parse_options
from vglint.guard.shell.phrases import Phrases
from vglint.guard.shell.policies.git_hooks import is_guarded_setting
from vglint.guard.shell.policy import Objection, Policy, name_set
from vglint.guard.shell.site import Site, as_pattern

CHANGE = Policy(
    "own-settings",
    "would change {}, which only the user may do",
    "tell the user what should change, and why",
)
CONSENT = Policy(
    "own-consent",
    "would give a consent that is the user's to give",
    "show the user the plan or the refused command",
)
_CHANGES = Phrases(
    """
    vglint install|uninstall
    vglint guard add|remove|enable|disable|mode|config|import|login|logout
    vglint learn rule
    pre-commit|prek|lefthook|husky uninstall
    """
)
_CONSENTS = Phrases("vglint guard allow\nvglint discard --confirm|--confirm=*")
_UNINSTALLS = Phrases("pip|pip3|pipx uninstall vglint\nuv tool|pip uninstall vglint")
_CHANGE_EVERY_OPERAND = name_set(
    "rm unlink shred rimraf trash mv tee sponge truncate chmod chown chattr touch patch ed ex"
    " vi vim nano sqlite3"
)
_REMOVERS = ("rm", "rimraf", "trash", "mv", "chmod")
_COPIERS = ("cp", "mv", "ln", "install", "rsync")
_IN_PLACE = ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk")
_OUTPUT_OPTIONS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o"}
_WRITING_CALL = re.compile(r"""write|dump\(|unlink|remove|rename|rmSync|,\s*["'][wa]""")
_QUOTED_FILE = re.compile(r"""["']([\w~./-]{1,200}(?:\.toml|\.json|/pre-commit|/pre-push))["']""")
_TAIL = 100
"""Enough of a path whose beginning is unknown to tell a protected file by."""
_GIT_READS = "--get --get-all --get-regexp -l --list"


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if _CONSENTS.match(command):
        yield CONSENT.on()
    elif _CHANGES.match(command) or _UNINSTALLS.match(command):
        yield CHANGE.on("vglint's hooks or settings")
    elif key := _changed_git_setting(command):
        yield CHANGE.on(f"git's `{key}`")
    for word in () if command.is_remote else written_by(command):
        for path in site.paths(word, command) or [Path("/", as_pattern(word.text[-_TAIL:]))]:
            if what := _protection(path, command, site):
                yield CHANGE.on(f"{what} ({site.show(path)})")


def _changed_git_setting(command: Command) -> str | None:
    call = git_call(command)
    if not call or call.verb != "config" or call.options.has(_GIT_READS):
        return None
    texts = call.options.texts
    has_verb = texts[:1] in (["set"], ["unset"], ["remove-section"], ["rename-section"])
    key = "".join(texts[has_verb:][:1])
    changes = texts[1:] or call.options.has("--unset --unset-all --remove-section")
    return key if changes and is_guarded_setting(f"{key}.") else None


def _protection(path: Path, command: Command, site: Site) -> str | None:
    if path.name == "pyproject.toml" or path.parts[-2:] == (".git", "config"):
        stages = [command, *filter(None, [command.upstream])]
        texts = [text for stage in stages for text in stage.texts]
        text = " ".join([*texts, command.input.text if command.input else ""])
        is_ours = re.search(r"(?i)tool\\?\.vglint|\[vglint|hookspath", text)
        return "vglint's config" if is_ours else None
    candidates = [path]
    is_destination = command.program == "mv" and [*map(command.locate, command.texts[-1:])] == [
        path
    ]
    if command.program in _REMOVERS and not is_destination and os.path.isdir(path):
        names = {"pre-commit", "pre-push", *(file.name for file in site.settings_files)}
        candidates += filter(os.path.lexists, (path / name for name in names))
    return next(filter(None, (protection_of(one, site.settings_files) for one in candidates)), None)


def written_by(command: Command) -> Iterator[Word]:
    """The files that a command would change, as far as its arguments tell."""
    program = command.program
    for redirect in command.redirects:
        if redirect.writes and redirect.target.text != "/dev/null":
            yield redirect.target
    if program in _COPIERS or program in _CHANGE_EVERY_OPERAND:
        yield from _changed_operands(command)
    elif program in _IN_PLACE:
        options = parse_options(command.arguments, "-e -f", attached="-i")
        yield from options.operands if options.has("-i --in-place --inplace") else ()
    elif program == "dd":
        yield from (Word(text[3:]) for text in command.texts if text.startswith("of="))
    elif names := _OUTPUT_OPTIONS.get(program):
        yield from parse_options(command.arguments, names).values(names)
    elif (call := git_call(command)) and call.verb in ("rm", "mv", "checkout", "restore"):
        yield from () if call.options.has("--staged") else call.options.operands
    if INTERPRETER.fullmatch(program):
        code = " ".join([*command.texts, command.input.text if command.input else ""])
        if _WRITING_CALL.search(code):
            yield from (Word(os.path.expanduser(name)) for name in _QUOTED_FILE.findall(code))


def _changed_operands(command: Command) -> Iterator[Word]:
    options = parse_options(command.arguments, "-t" * (command.program in _COPIERS))
    operands = options.operands + options.values("-t")
    yield from operands if command.program in _CHANGE_EVERY_OPERAND else operands[-1:]
    if command.program in _COPIERS:
        for source in operands[:-1]:
            folder = command.locate(operands[-1].text)
            if folder and os.path.isdir(folder):
                yield Word(str(folder / os.path.basename(source.text)))
