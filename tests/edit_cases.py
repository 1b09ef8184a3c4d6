"""How each host edits a file. Both vglint and the real hosts are tested against these.

One habit is not modelled, since no rule reads it: Gemini CLI keeps a file's last newline as it was.
"""

from typing import NamedTuple


class Case(NamedTuple):
    before: str | None
    tool: str
    arguments: dict
    after: str
    """With plain newlines."""

    def arguments_for(self, host, path):
        if host == "codex":
            return {"command": self.arguments["command"].replace("FILE", str(path))}
        return in_words_of(host, {"file_path": str(path), **self.arguments})


def in_words_of(host, arguments):
    """From Claude Code's names for a tool's arguments."""
    names = {
        "copilot": {
            "file_path": "path",
            "content": "file_text",
            "old_string": "old_str",
            "new_string": "new_str",
        },
        "opencode": {
            "file_path": "filePath",
            "old_string": "oldString",
            "new_string": "newString",
            "replace_all": "replaceAll",
        },
        "pi": {"file_path": "path"},
    }.get(host, {})
    return {names.get(name, name): value for name, value in arguments.items()}


def edit(before, old, new, after, **options):
    return claude(before, old, new, after, **options)._replace(tool="edit")


def claude(before, old, new, after, **options):
    return Case(before, "Edit", {"old_string": old, "new_string": new, **options}, after)


def gemini(before, old, new, after, **options):
    arguments = {"old_string": old, "new_string": new, "instruction": "Edit.", **options}
    return Case(before, "replace", arguments, after)


def pi(before, pairs, after):
    edits = [{"oldText": old, "newText": new} for old, new in pairs]
    return Case(before, "edit", {"edits": edits}, after)


def codex(before, body, after, header="*** Update File: FILE", end="*** End Patch\n"):
    return Case(
        before, "apply_patch", {"command": f"*** Begin Patch\n{header}\n{body}{end}"}, after
    )


CASES = {
    "copilot": {
        "plain": edit("a\nb\n", "a", "c", "c\nb\n"),
        "deletion": edit("a\nb\n", "a", "", "b\n"),
        "crlf": edit("a\r\nb\r\n", "a\nb", "c\nd", "c\nd\n"),
        "dollars": edit("a\n", "a", "$& $1", "$& $1\n"),
    },
    "opencode": {
        "plain": edit("a\nb\n", "a", "c", "c\nb\n"),
        "deletion": edit("a\nb\n", "a", "", "\nb\n"),
        "crlf": edit("a\r\nb\r\n", "a\nb", "c\nd", "c\nd\n"),
        "everywhere": edit("a\na\n", "a", "b", "b\nb\n", replace_all=True),
        "creation": edit(None, "", "a\n", "a\n"),
    },
    "claude": {
        "creates": claude(None, "", "a\n", "a\n"),
        "takes-the-newline": claude("a\nb\nc\n", "b", "", "a\nc\n"),
        "part-of-a-line": claude("a b c\n", " b", "", "a c\n"),
        "end-of-a-line": claude("a b\nc\n", " b", "", "ac\n"),
        "crlf": claude("a\r\nb\r\n", "a\nb", "x\ny", "x\ny\n"),
        "bom": claude("\ufeffa\n", "a", "x", "x\n"),
        "everywhere": claude("a a\na\n", "a", "aa", "aa aa\naa\n", replace_all=True),
        "dollars": claude("a\n", "a", "$& \\1", "$& \\1\n"),
    },
    "gemini": {
        "creates": gemini(None, "", "a\n", "a\n"),
        "leaves-the-newline": gemini("a\nb\nc\n", "b", "", "a\n\nc\n"),
        "crlf": gemini("a\r\nb\r\n", "a\r\nb", "x\r\ny", "x\ny\n"),
        "everywhere": gemini("a a\n", "a", "b", "b b\n", allow_multiple=True),
    },
    "pi": {
        "against-the-original": pi("a\nb\n", [("b", "a"), ("a", "b")], "b\na\n"),
        "leaves-the-newline": pi("a\nb\nc\n", [("b", "")], "a\n\nc\n"),
        "crlf": pi("\ufeffa\r\nb\r\n", [("a\r\nb", "x\r\ny")], "x\ny\n"),
    },
    "codex": {
        "overwrites": codex("a\n", "+b\n+\n+c\n", "b\n\nc\n", header="*** Add File: FILE"),
        "first-match": codex("a\na\n", "@@\n-a\n+b\n", "b\na\n"),
        "no-hunk-header": codex("a\n", "-a\n+b\n", "b\n", end="*** End Patch"),
        "anchor": codex("a\nf:\na\n", "@@ f:\n-a\n+b\n", "a\nf:\nb\n"),
        "two-hunks": codex("a\nx\na\n", "@@\n-a\n+b\n+c\n@@\n-a\n+d\n", "b\nc\nx\nd\n"),
        "end-of-file": codex("a\na\n", "@@\n-a\n+b\n*** End of File\n", "a\nb\n"),
        "additions-go-last": codex("f:\na\n", "@@ f:\n+b\n@@\n+c\n", "f:\na\nb\nc\n"),
        "after-a-blank-end": codex("a\n\n", "@@\n+b\n", "a\n\nb\n"),
        "indentation": codex("f:\n    a\n", "@@\n-  a\n+  b\n", "f:\n  b\n"),
        "loose-context": codex("  f:\n  a\n", "@@\n f:\n-a\n+b\n", "  f:\nb\n"),
        "trailing-space-first": codex("  a\na \n", "@@\n-a\n+b\n", "  a\nb\n"),
        "curly-quotes": codex("\u201ca\u201d\n", '@@\n-"a"\n+b\n', "b\n"),
        "bare-blank-context": codex("a\n\nb\n", "@@\n a\n\n-b\n+c\n", "a\n\nc\n"),
        "blank-after-the-hunk": codex("a\nb\n", "@@\n-a\n+c\n\n", "c\nb\n"),
        "blank-first-context": codex("a\n\na\n", "@@\n\n-a\n+b\n", "a\n\nb\n"),
        "blank-after-an-addition": codex("a\nb\n", "@@\n+c\n\n", "c\na\nb\n"),
        "indented-header": codex(None, "+a\n", "a\n", header="  *** Add File: FILE"),
        "header-as-context": codex(
            "*** Add File: x\na\n", "@@\n *** Add File: x\n-a\n+b\n", "*** Add File: x\nb\n"
        ),
        "crlf": codex("a\r\nb\r\n", "@@\n a\n-b\n+c\n", "a\nc\n"),
        "no-last-newline": codex("a\nb", "@@\n-a\n+c\n", "c\nb\n"),
    },
}
