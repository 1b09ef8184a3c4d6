"""The POSIX commands that match PowerShell's cmdlets for files, and those of `cmd`.

Words come and go as bash would spell them.
"""

from typing import NamedTuple

from vglint.shell.command import UNKNOWN

_ALIASES = {
    "remove-item": "ri rm rmdir rd del erase",
    "get-childitem": "gci ls dir",
    "get-content": "gc cat type",
    "set-location": "sl cd chdir",
    "push-location": "pushd",
    "pop-location": "popd",
    "copy-item": "cpi cp copy",
    "move-item": "mi mv move",
    "set-content": "out-file",
    "add-content": "ac",
    "clear-content": "clc",
    "write-output": "echo write-host",
    "stop-process": "spps",
    "select-string": "sls",
}
_CMDLETS = {alias: name for name, more in _ALIASES.items() for alias in (name, *more.split())}
_SAME_OPERANDS = {
    "get-content": "cat",
    "set-location": "cd",
    "push-location": "pushd",
    "pop-location": "popd",
    "copy-item": "cp -r",
    "move-item": "mv",
    "clear-content": "truncate -s0",
    "write-output": "echo",
}
# A parameter may be cut short, and the first one here that it begins is taken.
_SWITCHES = ("recurse", "force", "whatif", "append", "file", "directory", "raw", "nonewline")
_VALUED = (
    "path literalpath filepath destination value inputobject pattern filter include exclude name id"
    " erroraction ea encoding totalcount tail depth"
)
_OTHER_SPELLINGS = {"/s": "-recurse", "/q": "-force", "/f": "-force", "-rf": "-r", "-fr": "-r"}


class _Call(NamedTuple):
    cmdlet: str
    operands: list[str]
    named: dict[str, list[str]]

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.named.get(name, ())]

    @property
    def paths(self) -> list[str]:
        return self.values("path", "literalpath", "filepath") + self.operands


def posix_pipeline(stages: list[list[str]]) -> list[list[str]]:
    """Anything that is no known cmdlet is a program, and is left as it is."""
    return [
        _posix(_bound(cmdlet, words[1:]), is_piped=at > 0)
        if (cmdlet := _CMDLETS.get(words[0].lower()))
        else words
        for at, words in enumerate(stages)
    ]


def _bound(cmdlet: str, words: list[str]) -> _Call:
    call = _Call(cmdlet, [], {})
    receiver = call.operands
    for word in words:
        word = _OTHER_SPELLINGS.get(word.lower().replace("//", "/"), word)
        if not word.startswith("-"):
            receiver.append(word)
            receiver = call.operands
            continue
        given, _, value = word[1:].lower().partition(":")
        known = (name for name in (*_SWITCHES, *_VALUED.split()) if name.startswith(given))
        name = next(known, given)
        if "FALSE" not in value.upper():
            values = call.named.setdefault(name, [])
            receiver = values if name in _VALUED.split() and not value else call.operands
    return call


def _posix(call: _Call, *, is_piped: bool) -> list[str]:
    if "whatif" in call.named:
        return ["true"]
    match call.cmdlet:
        case "remove-item":
            return _removal(call, is_piped=is_piped)
        case "get-childitem":
            return _listing(call)
        case "set-content" | "add-content":
            appends = call.cmdlet == "add-content" or "append" in call.named
            text = call.values("value", "inputobject") + call.paths[1:]
            target = [">>" if appends else ">", *(call.paths[:1] or [UNKNOWN])]
            return ["cat" if is_piped else "echo", *text, *target]
        case "stop-process":
            return ["pkill", *names] if (names := call.values("name")) else ["kill"]
        case "select-string":
            return ["grep", *call.values("pattern"), *call.operands, *call.values("path")]
    return [_SAME_OPERANDS[call.cmdlet], *call.paths, *call.values("destination")]


def _removal(call: _Call, *, is_piped: bool) -> list[str]:
    remover = ["rm", "-rf" if "recurse" in call.named else "-f"]
    if is_piped and not call.paths:
        return ["xargs", *remover]
    if call.values("filter", "include"):
        return [*_listing(call), "-exec", *remover, "{}", "+"]
    return [*remover, "--", *call.paths]


def _listing(call: _Call) -> list[str]:
    """Its patterns are quoted, as they are for `find` to expand."""
    paths, patterns = call.paths, call.values("filter", "include")
    if paths and "*" in paths[-1] and "/" not in paths[-1]:
        paths, patterns = paths[:-1], [*patterns, paths[-1]]
    words = ["find", *(paths or ["."]), "-mindepth", "1"]
    words += [] if "recurse" in call.named else ["-maxdepth", "1"]
    tests = " -o ".join("-name " + pattern.replace("*", "'*'") for pattern in patterns)
    return [*words, "'('", tests, "')'"] if tests else words
