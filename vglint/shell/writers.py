"""What the common programs write, as far as their arguments tell. Redirections come on top."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.contents import (
    COMMITTED,
    NOTHING,
    Content,
    copy_of,
    made_by,
    printed_by,
    streamed_into,
)
from vglint.shell.find_query import FindQuery
from vglint.shell.git_call import GitCall, git_call
from vglint.shell.globs import paths_of
from vglint.shell.options import Options, parse_options
from vglint.shell.phrases import only_shows
from vglint.shell.write import How, Write

_COPIERS = {
    "cp": "-t --target-directory -S",
    "mv": "-t --target-directory -S",
    "ln": "-t --target-directory -S",
    "install": "-t --target-directory -S -m --mode -o --owner -g --group",
    "rsync": "-e --exclude --include",
    "scp": "-i -o -P",
}
_OUTPUT_OPTIONS = {
    "curl": "-o --output",
    "wget": "-O --output-document",
    "sort": "-o --output",
    "gpg": "-o --output",
    "sops": "--output",
}
_EDITORS = "ed ex vi vim nano sqlite3"
_HARMLESS_MODE = re.compile(r"(?:(?:[ugoa]*\+|[go]+[-=])[rwxXst]*,?)+|[0-7]?7[0-7]{2}")
_PATCHED = re.compile(r"^(?:\+\+\+|---) (?:[ab]/)?(?!/dev/null)(\S+)", re.MULTILINE)
_TAR_VALUED = "-f --file -C --directory --exclude --strip-components"


def written_by(command: Command) -> Iterator[Write]:
    writer = _WRITERS.get(command.program)
    return writer(command) if writer and not only_shows(command.texts) else iter(())


def _each(words: list[Word], how: How, *, is_recursive: bool = False) -> Iterator[Write]:
    return (Write(word, how, NOTHING, is_recursive) for word in words)


def _removed(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments)
    is_recursive = options.has("-r -R --recursive") or command.program in ("rimraf", "trash")
    how = How.MOVE if command.program == "trash" else How.REMOVE
    return _each(options.operands, how, is_recursive=is_recursive)


def _found(command: Command) -> Iterator[Write]:
    if FindQuery(command.arguments).deletes:
        yield Write(Word(UNKNOWN, source=command), How.REMOVE)


def _shredded(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments, "-n -s")
    yield from _each(options.operands, How.TRUNCATE)
    yield from _each(options.operands, How.REMOVE) if options.has("-u --remove") else ()


def _resized(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments, "-s --size -r --reference")
    grows = any(size.text[:1] in "+>%" for size in options.values("-s --size"))
    return _each(options.operands, How.APPEND if grows else How.TRUNCATE)


def _touched(command: Command) -> Iterator[Write]:
    return _each(parse_options(command.arguments).operands, How.CREATE)


def _restricted(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments)
    if not (command.program == "chmod" and _HARMLESS_MODE.fullmatch("".join(options.texts[:1]))):
        yield from _each(options.operands, How.RESTRICT, is_recursive=command.program == "chmod")


def _edited(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments, "-e -f", attached="-i")
    if command.program in _EDITORS.split() or options.has("-i --in-place --inplace"):
        content = Content(text=made_by(command).text)
        yield from (Write(word, How.EDIT, content) for word in options.operands)


def _output(command: Command) -> Iterator[Write]:
    names = _OUTPUT_OPTIONS[command.program]
    options = parse_options(command.arguments, names)
    files = filter(None, map(command.locate, options.texts))
    content = made_by(command)._replace(files=tuple(files))
    return (Write(word, How.REPLACE, content) for word in options.values(names))


def _by_openssl(command: Command) -> Iterator[Write]:
    for option, word in pairwise(command.arguments):
        if option.text in ("-out", "-keyout"):
            yield Write(word, How.REPLACE)


def _by_patch(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments, "-p -i -d -o -r -F")
    yield from (Write(word, How.EDIT) for word in options.operands[:1])
    yield from _patched(options, command)


def _poured(command: Command) -> Iterator[Write]:
    if command.program == "dd":
        targets = [w._replace(text=w.text[3:]) for w in command.arguments if w.text[:3] == "of="]
        appends = "oflag=append" in command.texts and "conv=notrunc" in command.texts
    else:
        options = parse_options(command.arguments)
        targets, appends = options.operands, options.has("-a --append")
    # `sponge` reads all of its input before it opens the file.
    streamed = set() if command.program == "sponge" else set(streamed_into(command))
    for word in targets:
        how = How.TRUNCATE if command.locate(word.text) in streamed else How.REPLACE
        yield Write(word, How.APPEND if appends else how, printed_by(command))


def _by_copier(command: Command) -> Iterator[Write]:
    options = parse_options(command.arguments, _COPIERS[command.program])
    return _copied(options, command.program, command)


def _copied(options: Options, program: str, command: Command) -> Iterator[Write]:
    folders = options.values("-t --target-directory") if program != "rsync" else []
    *sources, destination = [*options.operands, *folders] or [Word("")]
    if program in ("rsync", "scp") and (":" in destination.text or options.has("-n")):
        return
    if program == "rsync" and any(name.startswith("--del") for name, _ in options.given):
        yield Write(destination, How.REMOVE, NOTHING, True)
    place = command.locate(destination.text)
    is_into = bool(folders or sources[1:]) or destination.text.endswith("/")
    is_into |= bool(place and os.path.isdir(place)) and not options.has("-T --no-target-directory")
    for word in sources:
        if program == "mv":
            yield Write(word, How.MOVE, NOTHING, True)
        is_local = word.is_known and not (program in ("rsync", "scp") and ":" in word.text)
        spills = word.text.endswith("/.") or (program == "rsync" and word.text.endswith("/"))
        found: Sequence[Path | None] = paths_of(word, command) if is_local else []
        for source in found or [None]:
            name = source.name if source else re.split("[/:]", word.text)[-1]
            target = destination
            if is_into and not spills:
                target = Word(os.path.join(destination.text, name))
            how = How.CREATE if _spares(target, options, program, command) else How.REPLACE
            yield Write(target, how, copy_of(source), is_recursive=True)


def _spares(target: Word, options: Options, program: str, command: Command) -> bool:
    """Whether a copy leaves the contents of an existing target as they are."""
    if program in ("mv", "ln") and os.path.islink(command.locate(target.text) or ""):
        return True
    if program == "ln" and not options.has("-f --force"):
        return True
    never_updates = any(word.text.startswith("none") for word in options.values("--update"))
    return never_updates or options.has("-b --backup -n --no-clobber --ignore-existing")


def _by_git(command: Command) -> Iterator[Write]:
    if not (call := git_call(command)):
        return
    options = call.options
    match call.verb:
        case "mv":
            writes = [*_copied(options, "mv", call.command)]
            if not options.has("-f --force"):
                writes = [w._replace(how=How.CREATE) if w.how is How.REPLACE else w for w in writes]
        case "rm":
            writes = [*_each(options.operands, How.REMOVE, is_recursive=True)]
        case "checkout" | "restore" if not options.has("--staged") or options.has("--worktree"):
            writes = [Write(word, How.REVERT, COMMITTED) for word in options.operands]
        case "apply" if not options.has("--cached --check --stat"):
            writes = [*_patched(options, call.command)]
        case _:
            return
    yield from (one._replace(target=_from(call.command.folder, one.target)) for one in writes)


def _from(folder: Path | None, word: Word) -> Word:
    return word._replace(text=os.path.join(folder, word.text)) if folder else word


def _patched(options: Options, command: Command) -> Iterator[Write]:
    if command.input:
        names = dict.fromkeys(_PATCHED.findall(command.input.text))
        yield from (Write(Word(name), How.EDIT) for name in names)
    diff = _feeding_git_call(command, "diff")
    if diff and options.has("-R --reverse"):
        # The diff of two commits is given names that are no paths, and so hold no work.
        paths = [word for word in diff.options.operands if word.text != "HEAD"]
        yield from _reverted(paths, diff.command.folder)


def _extracted(command: Command) -> Iterator[Write]:
    archive = _feeding_git_call(command, "archive")
    if not archive or not command.arguments or archive.options.has("--prefix --remote"):
        return
    first, *rest = command.arguments
    first = first if first.text.startswith("-") else Word(f"-{first.text}")
    options = parse_options([first, *rest], _TAR_VALUED)
    spares = options.has("-k --keep-old-files --skip-old-files -O --to-stdout")
    if options.has("-x --extract --get") and not spares:
        folder = command.locate([Word("."), *options.values("-C --directory")][-1].text)
        if folder == archive.command.folder:
            yield from _reverted(options.operands or archive.options.operands[1:], folder)


def _feeding_git_call(command: Command, verb: str) -> GitCall | None:
    feeders = filter(None, (command.upstream, *(word.source for word in command.arguments)))
    return next((call for call in map(git_call, feeders) if call and call.verb == verb), None)


def _reverted(paths: list[Word], folder: Path | None) -> Iterator[Write]:
    return (Write(_from(folder, w), How.REVERT, COMMITTED) for w in paths or [Word(".")])


_WRITERS: dict[str, Callable[[Command], Iterator[Write]]] = {
    **dict.fromkeys(("rm", "unlink", "rimraf", "trash"), _removed),
    **dict.fromkeys(("chmod", "chown", "chattr"), _restricted),
    **dict.fromkeys(f"sed gsed perl ruby yq awk gawk {_EDITORS}".split(), _edited),
    **dict.fromkeys(("tee", "sponge", "dd"), _poured),
    **dict.fromkeys(("tar", "gtar", "bsdtar"), _extracted),
    **dict.fromkeys(_COPIERS, _by_copier),
    **dict.fromkeys(_OUTPUT_OPTIONS, _output),
    "find": _found,
    "shred": _shredded,
    "truncate": _resized,
    "touch": _touched,
    "openssl": _by_openssl,
    "patch": _by_patch,
    "git": _by_git,
}
