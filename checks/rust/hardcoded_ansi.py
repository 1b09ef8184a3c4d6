import re
from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Node, Source, SourceFile, file_rule
from vglint.languages.rust.cargo import packages_around
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.tokens import leaf_at

# Colours and styles, clearing, and moving the cursor. Other sequences are a terminal's protocol.
_SEQUENCE = re.compile(
    rb"\\(?:x1[bB]|u\{0*1[bB]\}|033|e)\[(?:[\d;:]|\{[\w:.]*\})*+(?:[mA-HJK]|(?<=\})\")"
)
_READ_BEFORE = re.compile(
    rb"(?:[=!]=|\.(?:contains|r?find|\w+_with|replacen?|r?split\w*|strip_\w+|trim_\w+)\()\s*&?\Z"
)
_READ_AFTER = re.compile(rb"\s*(?:=>|[=!]=|\|)")
_CHECKS_TERMINAL = (
    b"is_terminal",
    b"atty::",
    b"isatty",
    b"is_tty",
    b"NO_COLOR",
    b"supports_color",
    b"raw_mode",
)
_TERMINAL_CODE = re.compile(r"ansi(?![a-z])|colou?r|escape|\bterm(?:inal)?\b|\b[pt]ty\b|\bvt\d*\b")
_EMULATION_CRATES = ("vte", "vt100", "termwiz", "alacritty_terminal")


def _unless_terminal_code(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    """Someone has to write the sequences: a styling module, or a terminal emulator."""
    packages = packages_around(file.index, file.folder)[:1]
    names = " ".join([file.path, *(package.name for package in packages)]).replace("_", " ")
    is_emulator = any(
        crate in package.dependency_names for package in packages for crate in _EMULATION_CRATES
    )
    return None if is_emulator or _TERMINAL_CODE.search(names) else diagnostic


@file_rule(
    "hardcoded-ansi",
    group="rust",
    languages=(RUST,),
    aliases=("TASTE-ANSI",),
    refine=_unless_terminal_code,
)
def hardcoded_ansi(source: Source) -> Iterator[Diagnostic]:
    r"""A terminal escape sequence written by hand.

    ## Why it matters
    It is printed whatever the output is, so it litters logs and pipes, and ignores `NO_COLOR`.

    ## Bad
    ```rust
    pub fn failure(reason: &str) -> String {
        format!("\x1b[31m{reason}\x1b[0m")
    }
    ```

    ## Good
    ```rust
    pub fn failure(reason: &str) -> String {
        console::style(reason).red().to_string()
    }
    ```

    ## Limits
    Only sequences that style text, clear it or move the cursor count, once a string. A string that
    is searched for or compared is left alone. So is a constant table of bare sequences, a file that
    checks for a terminal, a module or package named for colours or terminals, and a package that
    depends on a terminal emulator.
    """
    if not _SEQUENCE.search(source.data) or source.has(*_CHECKS_TERMINAL):
        return
    covered = 0
    for match in matches_outside_tests(source, _SEQUENCE):
        start = match.start()
        literal = source.node_at(start, "string_literal") if start >= covered else None
        # After an escaped backslash, the text is for some other program to unescape.
        if literal and leaf_at(source, start).start_byte == start and not _is_read(source, literal):
            covered = literal.end_byte
            if not _is_in_a_table(source, literal):
                yield _diagnostic(source, match)


def _is_read(source: Source, literal: Node) -> bool:
    start, end = literal.byte_range
    before = _READ_BEFORE.search(source.data, max(0, start - 60), start)
    return bool(before or _READ_AFTER.match(source.data, end))


def _is_in_a_table(source: Source, literal: Node) -> bool:
    """A bare sequence in a constant array is data that is looked up, and not yet output."""
    is_bare = _SEQUENCE.fullmatch(source.data, literal.start_byte + 1, literal.end_byte - 1)
    table = source.enclosing(literal, "array_expression") if is_bare else None
    return table is not None and source.enclosing(table, "const_item", "static_item") is not None


def _diagnostic(source: Source, sequence: re.Match[bytes]) -> Diagnostic:
    message = "a terminal escape sequence is written by hand"
    if sequence[0].startswith((b"\\033", b"\\e")):
        message += ", in a spelling that is not the escape character in Rust"
    if sequence[0].endswith(b"m"):
        advice = "use a crate that knows when to leave colour out, such as `anstream` or `console`"
    else:
        advice = "use a command of `crossterm`, or print it only if the output `is_terminal()`"
    return Diagnostic(source.span_between(*sequence.span()), message, advice)
