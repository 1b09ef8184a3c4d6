"""The shell commands that a Python or Node one-liner plainly amounts to.

Only calls on a string literal are seen, and only in `-c` or `-e`: a longer program that quotes such
a call is more often writing a test or a document.
"""

import re
import shlex

from vglint.guard.shell.command import Command
from vglint.guard.shell.options import parse_options

INTERPRETER = re.compile(r"python[\d.]*|node|bun|deno|ruby|perl")
_TOKEN = re.compile(
    r"""\b (?P<function> system|popen|run|call|check_call|exec|execSync
                       | open|readFileSync )
        \( \s* (?P<at_home> (?:os\.path\.)? expanduser\( )?
        (?P<quote> ["'] ) (?P<text> [^"'\n]*+ ) (?P=quote) (?= (?P<rest> [,)] .{0,20} ) )
      | "[^"\n]*+" | '[^'\n]*+'
    """,
    re.VERBOSE,
)


def shell_equivalent(command: Command) -> str:
    if not INTERPRETER.fullmatch(command.program):
        return ""
    code = parse_options(command.arguments, "-c -e -p --eval", in_front=True)
    texts = [word.text for word in code.values("-c -e -p --eval")]
    shows = code.has("-p") or any("print" in text or "console." in text for text in texts)
    calls = (token for text in texts for token in _TOKEN.finditer(text) if token["rest"])
    return "\n".join(filter(None, (_equivalent(call, shows) for call in calls)))


def _equivalent(call: re.Match[str], shows: bool) -> str:
    text = call["text"]
    path = text if call["at_home"] else shlex.quote(text)
    if call["function"] in ("open", "readFileSync"):
        return f"cat {path}" if shows and not re.match(r""",\s*["'][wa]""", call["rest"]) else ""
    return text
