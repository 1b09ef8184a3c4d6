"""Every `vglint` command line in a prompt or a doc is one that the real parser accepts."""

import io
import re
import shlex
from contextlib import redirect_stdout, suppress
from functools import cache
from itertools import product, takewhile

import pytest

from tests.sandbox import CHECKOUT
from tests.test_docs import PAGES
from vglint.cli.main import build_parser
from vglint.model.errors import UsageError

PROMPTS = sorted((CHECKOUT / "vglint/kit").rglob("*.md"))
FENCE = re.compile(r"^ *(```+)(\w*)\n(.*?)^ *\1$", re.MULTILINE | re.DOTALL)
parser_for = cache(build_parser)


def command_lines(text):
    """Each as its words, and whether it must be whole. Prose may just name a command."""
    for _, language, code in FENCE.findall(text):
        start = {"sh": r"(?:^|[|;&] )(?:\w+=\S+ )*", "console": r"^\$ ", "yaml": "run: |- "}
        if language in start:
            pattern = rf"(?m)(?:{start[language]})vglint (.*)"
            for line in re.findall(pattern, code.replace("\\\n", " ")):
                yield from ((words, True) for words in spellings(line))
    for span in re.findall(r"`([^`]+)`", FENCE.sub("", text)):
        if span.split()[0] == "vglint" and span != "vglint":
            yield from ((words, False) for words in spellings(span.removeprefix("vglint")))


def spellings(line):
    """With its optional parts, each of its `a|b` choices, and no pipe or redirection."""
    words = shlex.split(re.sub(r"[][]|\.\.\.", "", line), comments=True)
    words = takewhile(lambda word: not re.match(r"[|;&<>]|2>", word), words)
    return product(*(word.split("|") if word[:1].islower() else [word] for word in words))


def complaint(words):
    """What the parser objects to. A placeholder, such as N, stands for any valid value."""
    try:
        with redirect_stdout(io.StringIO()), suppress(SystemExit):  # It exits after its help.
            parser_for(words[0]).parse_args(words)
    except UsageError as error:
        blank = re.match(
            r"argument \S+: .*?['`]([A-Z_]+)['`](?:.*choose from '?([\w-]+))?", str(error)
        )
        if blank and blank[1] in words:
            return complaint([blank[2] or "1" if word == blank[1] else word for word in words])
        return str(error)
    return None


def faults(text):
    found = []
    for words, is_whole in command_lines(text):
        problem = complaint(words)
        is_a_name = not is_whole and all(re.fullmatch(r"[a-z][a-z-]*", word) for word in words)
        if problem and not (is_a_name and "required" in problem):
            found.append(f"vglint {shlex.join(words)}: {problem}")
    return found


@pytest.mark.parametrize("path", PAGES + PROMPTS, ids=lambda p: str(p.relative_to(CHECKOUT)))
def test_the_parser_accepts_them(path):
    assert faults(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Run `vglint chek`.",
        "Run `vglint check\n--stage`.",
        "`vglint server start|halt`",
        "`vglint find WORD --limit N --sort`",
        "```sh\nvglint find   # with no words\n```",
        "```sh\ncat a | A=1 vglint check \\\n  --stage > b\n```",
        "```console\n$ vglint check --fail-on never\n```",
    ],
)
def test_a_wrong_one_is_noticed(text):
    assert len(faults(text)) == 1


def test_the_rules_that_prompts_select_exist(repo):
    text = " ".join(path.read_text(encoding="utf-8") for path in PROMPTS)
    selected = re.findall(r"--select ([a-z,-]+)", text)
    repo.commit({"app.py": "TOTAL = 1\n"})
    assert repo.vglint("check", "--base", "HEAD", "--select", ",".join(selected)).status == 0
