"""Reading command lines. Every command here is data: none is ever run."""

import os
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vglint.guard.shell.check import rule_on
from vglint.shell import reader
from vglint.shell.command import UNKNOWN, Joint
from vglint.shell.reader import read_script
from vglint.workspace.workspaces import Workspaces

FRAGMENTS = [
    *"'\"`\\(){}[]<>|&;$#~*!=,\n\t\0é\ud800",
    *shlex.split("""$( ${ $(( <( << <<- <<< EOF x= $x $@ $1 :- 2>&1 {a,b} "$'" -- -c -rf -exec"""),
    *shlex.split("""'if ' 'then ' 'fi ' 'for x in ' 'do ' 'done ' 'case ' 'f() ' 'f ' 'export '"""),
    *shlex.split(
        """'rm ' 'cd ' 'bash ' 'eval ' 'xargs ' 'find ' 'echo ' 'git ' 'cat ' 'mv ' ' '"""
    ),
]


def read(text):
    return read_script(text, Path("/"), {"HOME": "/home/me"})


def words_of(text):
    commands = read(text).commands
    return [[word.text.replace(UNKNOWN, "?") for word in command.words] for command in commands]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('a "b c" d\\ e \'f\'"g" ""', [["a", "b c", "d e", "fg", ""]]),
        ("a ~/b '~' {c,d}e '{f,g}'", [["a", "/home/me/b", "~", "ce", "de", "{f,g}"]]),
        ('x="b c"; a $x "$x" $y/$x-d', [["a", "b", "c", "b c", "?/b", "c-d"]]),
        ('a "b\n$HOME \\" $"', [["a", 'b\n/home/me " $']]),
        ("a $(b) c", [["b"], ["a", "?", "c"]]),
        ("a > f b", [["a", "b"]]),
        ("for x in b c; do a $x; done", [["a", "b"], ["a", "c"]]),
        ("\ufeffa \\\r\n b\r\nc\r\n", [["a", "b"], ["c"]]),
        ("sudo -u me timeout 5 uv run python -m pytest -q", [["pytest", "-q"]]),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


def test_folders():
    commands = read("(cd usr && a); b; cd etc && c; cd $x && d").commands
    folders = {command.program: command.folder for command in commands if command.program != "cd"}
    assert folders == {"a": Path("/usr"), "b": Path("/"), "c": Path("/etc"), "d": None}


def test_a_redirection_belongs_to_its_own_command():
    first, second = read("a && b > log 2>&1 <<EOF\ntext\nEOF").commands
    assert first.redirects == ()
    assert [(operator, word.text) for operator, word, _ in second.redirects] == [
        (">", "log"),
        ("<<", "text\n"),
    ]


def test_joints():
    joints = [command.joint for command in read("a | b | c && d || e; f & g\n").commands]
    assert joints == ["|", "|", "&&", "||", ";", "&", "end"]


@pytest.mark.parametrize(
    ("text", "onward"),
    [
        ("a; pytest > log", set()),
        ("a | pytest", set()),
        ("pytest && a | b", {Joint.AND}),
        ("pytest && a || b", {Joint.AND, Joint.OR}),
        ("pytest 2>&1 | tail", {Joint.PIPE}),
        ("(a && pytest) | tail", {Joint.PIPE}),
        ("bash -c 'pytest' || true", {Joint.OR}),
        ("pytest\na", {Joint.THEN}),
        ("pytest && a &", {Joint.AND, Joint.BACKGROUND}),
        ("! pytest", {Joint.NEGATED}),
        ("if pytest; then a; fi", {Joint.TESTED}),
        ("echo $(pytest)", {Joint.CAPTURED}),
    ],
)
def test_what_a_status_must_pass(text, onward):
    assert [c.onward for c in read(text).commands if c.program == "pytest"] == [onward]


@given(
    st.lists(st.lists(st.text("ab '\"\\$`#;|&<>(){}*~\n\t", max_size=6), max_size=4), max_size=4)
)
def test_quoted_text_is_read_back_and_is_never_a_command(argument_lists):
    commands = [["a", *arguments] for arguments in argument_lists]
    text = "\n".join(map(shlex.join, commands))
    assert words_of(text) == commands
    assert words_of(shlex.join(["bash", "-c", text])) == commands
    assert words_of(f"cat <<'EOF'\n{text}\nEOF\nb") == [["cat"], ["b"]]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_nothing_raises_and_no_later_text_hides_a_command(folder, text):
    script = read_script(f"git push -f\n{text}", folder.root, {})
    rulings = [*rule_on(script, folder.root, Workspaces(os.environ), ())]
    assert "force-push" in [ruling.policy for ruling in rulings]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=5).map("".join))
def test_the_text_parsed_grows_linearly(piece):
    sizes, parse = [], reader.parse_until
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "parse_until", lambda *a: sizes.append(len(a[0])) or parse(*a))
        script = read(piece * 200)
    assert script.limit or sum(sizes) <= 30 * len(piece * 200)


@pytest.mark.parametrize(
    "text",
    [
        "a" * 500_001,
        "a;" * 20_000,
        "(" * 41 + "a" + ")" * 41,
        "eval " * 50 + "a",
        "x=ab; " + "x=$x$x; " * 40,
        "for x in 1 2 3 4 5 6; do " * 8 + "a; " + "done; " * 8,
    ],
    ids=["long", "wide", "deep", "eval", "doubling", "loops"],
)
def test_limits(text):
    assert read(text).limit


def test_a_long_data_heredoc_is_within_the_limits():
    script = read("cat > notes <<'EOF'\n" + 'a $(b) `c` it\'s "d"\n' * 5000 + "EOF")
    assert ([command.program for command in script.commands], script.limit) == (["cat"], "")
