"""PowerShell, translated into the bash that would do the same, so that one reader serves both.

Program calls, variables and the cmdlets in `cmdlets.py` carry over. Every block is taken to run.
"""

import re
import shlex
from collections.abc import Iterator

from vglint.shell.cmdlets import posix_pipeline
from vglint.shell.command import UNKNOWN, Command

_TOKEN = re.compile(
    r"""(?P<blank> [ \t\r,]+ | `\r?\n | <\#.*?(?:\#>|\Z) | \#[^\n]* )
      | @(?P<quote>['"])\r?\n (?P<here>.*?) (?:\r?\n(?P=quote)@|\Z)
      | (?P<redirect> [\d*]?>&\d | [\d*]?>>? )
      | (?P<joint> &&|\|\||[;\n|{}()] | [$@]\( | @\{ )
      | (?P<word> & | (?: '[^']*'? | "(?:[^"`]|`.?)*+"? | `.? | \$\{[^}]*\}
                        | [^\s,;|{}()'"`>&] )++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_PART = re.compile(r"""'((?:[^']|'')*+)'?|"((?:[^"`]|`.?|"")*+)"?|((?:[^'"`]|`.?)++)""", re.DOTALL)
_VARIABLE = re.compile(r"(?i)(?<!`)(\$(?:\{(?:env:)?\w+\}|(?:env:)?\w+|\([^()]*\)))")
_ASSIGNMENT = re.compile(r"(?i)\$(env:)?(\w+)")
_SAME_VARIABLES = {"USERPROFILE": "HOME", "TMP": "TEMP"}
_KEYWORDS = ("if", "elseif", "else", "foreach", "while", "try", "catch", "finally", "do", "&", ".")


def as_bash(text: str) -> str:
    return "".join(_statements(text))


def windows_script(command: Command) -> str | None:
    """What `powershell -Command` or `cmd /c` would run, as bash."""
    if command.program.lower() not in ("powershell", "pwsh", "cmd", "invoke-expression", "iex"):
        return None
    texts = [text.lower() for text in command.texts]
    starts = (at + 1 for at, text in enumerate(texts) if text in ("-c", "-command", "/c", "//c"))
    start = next(starts, 0 if command.program.lower().startswith("i") else None)
    return None if start is None else as_bash(" ".join(command.texts[start:]))


def _statements(text: str) -> Iterator[str]:
    stages: list[list[str]] = [[]]
    redirects: list[str] = []
    joint = ""
    for token in (*_TOKEN.finditer(text), None):
        kind = token.lastgroup if token else "joint"
        spelling = token[0] if token else ";"
        if kind in ("word", "here") and token:
            word = shlex.quote(token["here"]) if kind == "here" else spelling
            (redirects if redirects and redirects[-1].endswith(">") else stages[-1]).append(word)
        elif kind == "redirect" and "&" not in spelling:
            redirects.append(spelling.lstrip("*"))
        elif spelling == "|":
            stages.append([])
        elif kind == "joint":
            if spelling in ("(", "$(", "@(") and _without_keywords(stages[-1]):
                stages[-1].append(UNKNOWN)
            if statement := _statement([*filter(None, map(_without_keywords, stages))]):
                targets = (one if one.endswith(">") else _word(one) for one in redirects)
                yield f"{joint}{statement} {' '.join(targets).rstrip('12>')}"
                joint = f" {spelling} " if spelling in ("&&", "||") else "\n"
            stages, redirects = [[]], []


def _without_keywords(words: list[str]) -> list[str]:
    return words[1:] if words and words[0].lower() in _KEYWORDS else words


def _statement(stages: list[list[str]]) -> str:
    first = stages[0] if stages else []
    if first[1:] == [] and first and first[0][0] in "'\"" and stages[1:]:
        stages = [["echo", *first], *stages[1:]]
    name, equals, value = " ".join(first).partition("=")
    if not (equals and (variable := _ASSIGNMENT.fullmatch(name.strip()))):
        return " | ".join(map(" ".join, posix_pipeline([[*map(_word, one)] for one in stages])))
    words = [token[0] for token in _TOKEN.finditer(value) if token.lastgroup == "word"]
    if len(words) == 1 and words[0][0] in "'\"$" and not stages[1:]:
        assigned = _word(words[0])
    else:
        assigned = f"$({_statement([*filter(None, [words]), *stages[1:]]) or UNKNOWN})"
    return f"{'export ' if variable[1] else ''}{variable[2].upper()}={assigned}"


def _word(spelling: str) -> str:
    """Paths take the form that Git Bash gives them. Cmdlets expand even a quoted `*`."""
    if spelling.lower() == "$null":
        return "/dev/null"
    parts = []
    for at, part in enumerate(_PART.finditer(spelling)):
        text = part[part.lastindex or 0].replace("\\", "/")
        if at == 0:
            text = re.sub(r"^([a-zA-Z]):(?:/|$)", lambda drive: f"/{drive[1].lower()}/", text)
            text = re.sub(r"^~(?=/|$)", "$HOME", text) if part.lastindex != 1 else text
        pieces = [text.replace("''", "'")] if part.lastindex == 1 else _VARIABLE.split(text)
        for index, piece in enumerate(pieces):
            plain = piece if part.lastindex == 1 else re.sub(r"(?s)`(.)", r"\1", piece)
            literal = "*".join(shlex.quote(one) if one else "" for one in plain.split("*"))
            parts.append(_expansion(piece) if index % 2 else literal)
    return "".join(parts) or "''"


def _expansion(variable: str) -> str:
    """PowerShell's names have no case."""
    name = variable.upper().strip("${}").removeprefix("ENV:")
    return f'"${{{_SAME_VARIABLES.get(name, name)}}}"' if name.isidentifier() else UNKNOWN
