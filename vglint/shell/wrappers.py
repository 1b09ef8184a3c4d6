"""Programs that run another command: `sudo`, `timeout`, `npx`, `docker exec`, `xargs`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.options import Options, parse_options


class _Wrapper(NamedTuple):
    valued: str = ""
    """Its options that take a value."""
    skipped: int = 0
    """How many operands of its own come before the command."""
    moves: str = ""
    """Its options that name a working directory."""
    idle: str = ""
    """With one of these options it runs nothing."""
    script: str = ""
    """Its options whose value is a script."""
    joins: bool = False
    """It hands its operands to a shell, as one script."""
    is_remote: bool = False


_CONTAINER = _Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net"
    " --entrypoint --platform --mount -l --label --index -m --memory --cpus --add-host",
    skipped=1,
    is_remote=True,
)
_PACKAGE = _Wrapper("-p --package -w --workspace", script="-c --call")
_UV = _Wrapper(
    "--with --from -p --python --extra --group --package --project --env-file", moves="--directory"
)
_WRAPPERS = {
    **dict.fromkeys(("builtin", "nohup", "setsid", "busybox", "unbuffer", "chronic"), _Wrapper()),
    **dict.fromkeys(("caffeinate", "cross-env", "corepack", "coproc", "noglob"), _Wrapper()),
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec", "bun x"), _PACKAGE),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"), _PACKAGE),
    **dict.fromkeys(("uv run", "uvx", "pipx run", "poetry run", "pipenv run", "pdm run"), _UV),
    **dict.fromkeys(("hatch run", "bundle exec"), _Wrapper()),
    **dict.fromkeys(("docker exec", "docker run", "compose exec", "compose run"), _CONTAINER),
    "sudo": _Wrapper("-u --user -g --group -h -p -C -R -T -U", moves="-D --chdir", idle="-l -e"),
    "doas": _Wrapper("-u -C"),
    "env": _Wrapper("-u --unset", moves="-C --chdir", script="-S --split-string"),
    "command": _Wrapper(idle="-v -V"),
    "exec": _Wrapper("-a"),
    "time": _Wrapper("-f --format -o --output"),
    "timeout": _Wrapper("-k --kill-after -s --signal", skipped=1),
    "nice": _Wrapper("-n --adjustment"),
    "ionice": _Wrapper("-c -n"),
    "stdbuf": _Wrapper("-i -o -e"),
    "taskset": _Wrapper(skipped=1),
    "strace": _Wrapper("-o -e -p -s"),
    "xvfb-run": _Wrapper("-s -n"),
    "dotenv": _Wrapper("-e -f -v"),
    "direnv exec": _Wrapper(skipped=1),
    "conda run": _Wrapper("-n --name -p --prefix", moves="--cwd"),
    "flock": _Wrapper("-w --timeout -E", skipped=1, script="-c --command"),
    "su": _Wrapper("-s -g", skipped=1, script="-c --command"),
    "watch": _Wrapper("-n --interval", joins=True),
    "ssh": _Wrapper("-b -c -D -E -F -i -J -l -L -o -p -R -S -W", 1, joins=True, is_remote=True),
    "kubectl exec": _Wrapper("-n --namespace -c --container --context", 1, is_remote=True),
}
_OPTIONS_BEFORE_VERB = {
    "docker": "-H --host -c --context",
    "compose": "-f --file -p --project-name --profile --env-file --project-directory",
    "kubectl": "-n --namespace --context --kubeconfig",
    "pnpm": "-F --filter -C --dir",
}
_ALIASES = {"podman": "docker", "docker-compose": "compose", "gtimeout": "timeout", "oc": "kubectl"}
_FIRST_WORDS = {name.split()[0] for name in _WRAPPERS}
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_INTERPRETER = re.compile(r"python[\d.]*|php")
FIND_RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
_SHELL = Word("sh")


def unwrap(command: Command) -> Command | None:
    """The command that this one is there to run."""
    if command.program in ("xargs", "parallel"):
        return _fed_by_xargs(command)
    if _INTERPRETER.fullmatch(command.program):
        return _interpreted(command)
    wrapper, words = _wrapper_of(_ALIASES.get(command.program, command.program), command.arguments)
    return _wrapped(command, wrapper, words) if wrapper else None


def run_by_find(command: Command) -> list[Command]:
    found, rest, commands = Word(UNKNOWN, source=command), iter(command.arguments), []
    for word in rest:
        if word.text in FIND_RUNNERS:
            words = []
            while (part := next(rest, None)) and part.text not in (";", "+"):
                words.append(_filled(part, "{}", found))
            commands.append(_inside(command, words))
    return commands


def _inside(command: Command, words: Sequence[Word]) -> Command:
    return replace(command, words=tuple(words), wrappers=(*command.wrappers, command.program))


def _wrapper_of(name: str, words: Sequence[Word]) -> tuple[_Wrapper | None, Sequence[Word]]:
    if name in _WRAPPERS or name not in _FIRST_WORDS:
        return _WRAPPERS.get(name), words
    rest = parse_options(words, _OPTIONS_BEFORE_VERB.get(name, ""), in_front=True).operands
    verb = rest[0].text if rest else ""
    if (name, verb) == ("docker", "compose"):
        return _wrapper_of(verb, rest[1:])
    return _WRAPPERS.get(f"{name} {verb}"), rest[1:]


def _wrapped(command: Command, wrapper: _Wrapper, words: Sequence[Word]) -> Command | None:
    valued = f"{wrapper.valued} {wrapper.moves} {wrapper.script}"
    options = parse_options([*words][words[:1] == (Word("-"),) :], valued, in_front=True)
    if wrapper.skipped:
        after = parse_options(options.operands[wrapper.skipped :], valued, in_front=True)
        options = Options(options.given + after.given, after.operands)
    if options.has(wrapper.idle):
        return None
    environment = {} if wrapper.is_remote else dict(command.environment)
    rest = options.operands[::-1]
    if command.program == "env" and rest[1:] and rest[-1].text == UNKNOWN:
        rest.pop()  # As in `env $(cat .env) program`, it is the variables.
    while rest and (assignment := _ASSIGNMENT.fullmatch(rest[-1].text)):
        environment[assignment[1]] = (rest.pop()._replace(text=assignment[2]),)
    rest.reverse()
    if (script := options.values(wrapper.script)) or (wrapper.joins and rest):
        rest = [_SHELL, Word("-c"), Word(" ".join(word.text for word in script + rest))]
    elif not rest and command.input and (wrapper.joins or wrapper.script):
        rest = [_SHELL]
    folder = None if wrapper.is_remote else command.folder
    for word in options.values(wrapper.moves):
        folder = command.locate(word.text)
    is_remote = command.is_remote or wrapper.is_remote
    inner = replace(command, folder=folder, environment=environment, is_remote=is_remote)
    return _inside(inner, rest) if rest else None


def _interpreted(command: Command) -> Command | None:
    """`python -m pytest` is `pytest`, and a framework's script is known by its own name."""
    match command.texts:
        case ("-m", _, *_):
            return _inside(command, command.arguments[1:])
        case (script, *_) if script.endswith(("manage.py", "artisan", "bin/console")):
            return _inside(command, command.arguments)
    return None


def _fed_by_xargs(command: Command) -> Command | None:
    valued = "-I -J -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --arg-file"
    options = parse_options(command.arguments, valued, attached="-i", in_front=True)
    if not options.operands:
        return None
    fed = [Word(UNKNOWN, source=command.upstream)]
    if command.input and command.input.is_known:
        fed = [Word(text, "*" in text) for text in command.input.text.split()]
    marks = [word.text for word in options.values("-I -J -i --replace") if word.text]
    if not marks and not options.has("-i --replace") and "{}" not in options.texts:
        words = options.operands + fed
    else:
        one = fed[0] if len(fed) == 1 and len(fed[0].text) < 256 else Word(UNKNOWN)
        words = [_filled(word, (marks or ["{}"])[0], one) for word in options.operands]
    return replace(_inside(command, words), input=None, upstream=None)


def _filled(word: Word, mark: str, value: Word) -> Word:
    return value._replace(text=word.text.replace(mark, value.text)) if mark in word.text else word
