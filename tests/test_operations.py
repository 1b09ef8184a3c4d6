"""Rebuilding in memory what a host's edit will leave, and what it found."""

import difflib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.edit_cases import CASES
from tests.test_hosts import ROOT, WRITES, event_of, recorded
from vglint.guard.edits.operations import NoFileError, NoMatchError, Replace, Write
from vglint.hosts.patch import read_patch
from vglint.model.text import decode

PATH = ROOT / "a.py"


@pytest.mark.parametrize(("host", "name"), [(host, name) for host in CASES for name in CASES[host]])
def test_each_hosts_way_of_editing(host, name):
    case = CASES[host][name]
    keys = {"opencode": ("tool", "args"), "pi": ("toolName", "input")}.get(
        host, ("tool_name", "tool_input")
    )
    tool = case.tool.title() if host == "copilot" else case.tool
    call = dict(zip(keys, (tool, case.arguments_for(host, PATH)), strict=True))
    (operation,) = event_of(host, recorded(host, WRITES[host]) | call).action.operations
    before = None if case.before is None else decode(case.before.encode())
    assert (operation.path, operation.apply(before)) == (PATH, case.after)


@pytest.mark.parametrize("spelling", ["a.py", "/repo/a.py", "file:///repo/a.py"])
def test_pis_paths(spelling):
    payload = recorded("pi", "tool_call-read") | {"input": {"path": spelling}}
    assert event_of("pi", payload).action.path == PATH


@pytest.mark.parametrize(
    "pairs", [[("z", "y")], [("a", "y")], [("", "y")], [("ab", "y"), ("bc", "y")]]
)
def test_what_cannot_be_foreseen_is_left_to_the_host(pairs):
    with pytest.raises(NoMatchError):
        Replace(PATH, tuple(pairs)).apply("abc a\n")


def test_a_missing_file_is_told_from_a_mismatch():
    patch = "*** Begin Patch\n*** Delete File: b\n*** Update File: a.py\n-a\n*** End Patch"
    deletion, update = read_patch(patch, ROOT)
    assert deletion == Write(ROOT / "b", None)
    for operation in (update, Replace(PATH, (("a", "b"),))):
        with pytest.raises(NoFileError):
            operation.apply(None)
        with pytest.raises(NoMatchError):
            operation.apply("z\n")


WORDS = st.text("ab\n", max_size=4)


@given(WORDS, WORDS.filter(bool), WORDS, WORDS, st.booleans(), st.booleans())
def test_undoing_a_replacement_is_right_or_declines(head, old, tail, new, everywhere, is_claude):
    before = head + old + tail
    operation = Replace(PATH, ((old, new),), everywhere, takes_newline=is_claude)
    with suppress(NoMatchError):
        assert operation.undo(operation.apply(before)) == before


def test_undo_declines_where_two_places_overlap():
    with pytest.raises(NoMatchError):
        Replace(PATH, (("x", "aa"),)).undo("aaa")


# Lines that look like the patch's own marks, each made unique by its number.
LINES = st.sampled_from(["x", "  x", "+", "-", "@@ ", "*** End Patch", "*** Add File: ", "\x0c"])
FATES = st.lists(st.tuples(LINES, st.sampled_from(["kept", "kept", "old", "new"])), max_size=25)


@given(FATES, st.integers(1, 3), st.sampled_from(["\n", "\r\n"]))
def test_a_patch_made_from_any_diff_applies_and_undoes(fates, context, newline):
    numbered = [(f"{line}{n}", fate) for n, (line, fate) in enumerate([("x", "kept"), *fates])]
    sides = [[line for line, fate in numbered if fate != other] for other in ("new", "old")]
    diff = [*difflib.unified_diff(*sides, n=context, lineterm="")][2:]
    body = ["@@" if line.startswith("@@") else line for line in diff]
    patch = newline.join(["*** Begin Patch", "*** Update File: a.py", *body, "*** End Patch"])
    (operation,) = read_patch(patch, ROOT)
    before, after = ("".join(f"{line}\n" for line in side) for side in sides)
    assert (operation.apply(before), operation.undo(after)) == (after, before)


def test_additions_at_the_end_are_undone():
    patch = "*** Update File: a.py\n@@\n+b\n@@\n-a\n+b\n@@\n+c\n*** End Patch"
    (operation,) = read_patch(patch, ROOT)
    assert (operation.apply("a\n"), operation.undo("b\nb\nc\n")) == ("b\nb\nc\n", "a\n")


MARKS = ["*** Update File: a", "*** Add File: a", "*** Move to: b", "*** End of File", "@@", "@@ a"]


@given(st.lists(st.sampled_from([*MARKS, "*** End Patch", "", " a", "-a", "+b", "a"])), WORDS)
def test_any_jumble_of_marks_gives_whole_lines_or_declines(lines, text):
    for operation in read_patch("\n".join([MARKS[0], *lines]), Path("/")):
        for replay in (operation.apply, operation.undo):
            with suppress(NoMatchError):
                assert replay(text)[-1:] in ("", "\n")


@pytest.mark.parametrize("name", ["a.py", "@a.py"])
def test_a_leading_at_sign_is_dropped_only_if_the_file_lacks_it(folder, name):
    folder.write({name: ""})
    call = {"cwd": str(folder.root), "input": {"path": "@a.py"}}
    payload = recorded("pi", "tool_call-read") | call
    assert event_of("pi", payload).action.path == folder.root / name
