"""Whether a print is evidently meant, judged by the code around it."""

import re
from collections.abc import Iterator
from enum import StrEnum

from vglint.api import Node, Source, once
from vglint.model.words import word_set, words_of

from ..._printing import only_prints
from .sites import Printing, Site

_SWITCHES = word_set("dbg trace tracing dump print show progress echo dry dryrun quiet silent")
_ASKS_OR_EXITS = (
    r"(?<![\w.])(?:input(?:_[a-z]+)?|exit)\(|getpass\(|\b(?:sys\.exit|os\.Exit|process::exit)\(|SystemExit"
    r"|fmt\.Scan|os\.Stdin|stdin\(\)|sys\.stdin|redirect_stdout"
)
_OPTION = r"(?:self\.)?(?:opts?|options|args|flags)(?:\.\w+)+"
_SAYS_DEBUG = (
    r"""(?i:^\W*f?["']\W*(?:debug|dbg|xxx+|(?:got |in |reached )?here\d*\W*["']))|\bDEBUG\b"""
)
# As a tag, and not as the subject of "Debug mode is on" or "DEBUG must be 0 or 1".
_TAGGED_DEBUG = (
    r"""(?:[\s(]|\\n)*f?["'`](?:\\n|\W)*(?:(?i:debug|dbg)[]:>]|(?:DEBUG|DBG)\b"""
    r"(?![=/]| +(?i:mode|is|must|enabled|disabled|on|off|build|level|logging)\b))"
)
# Amid a sentence, `{:?}` only quotes a name or a path.
_DUMPS = r"\{[\w.]+ ?=(?:![rs])?\}|(?<![a-z] )(?:\{[\w.]*:#?\?\}|%[+#]v)(?! [a-z]+[ .])"
_SENTENCE = r"""(?:\\[nrt]|[\s"'`fr#]|[^\x00-\x7f])*(?:[A-Z]+[a-z]+|[A-Z]+(?::| [a-z]))[^"\n]* \S"""
_COMPLAINT = r"""\W*f?["']\W*(?:cannot|can't|could not|error|failed|unable|warning)\b"""
_PROSE = r"""f?["'][^"'\n]*[a-z]{2} [a-z]{2,}\. [A-Z][a-z]"""
_PRINTS_IN_A_REPORT = 5
_CHARACTERS_READ = 300


class Wording(StrEnum):
    TELLTALE = "telltale"
    """It says DEBUG, or dumps a value as only its author would want it."""
    TERSE = "terse"
    SENTENCE = "sentence"


def wording(site: Site) -> Wording:
    arguments = site.arguments[:_CHARACTERS_READ]
    if site.only_debugs or re.search(_SAYS_DEBUG, arguments) or re.search(_DUMPS, arguments):
        return Wording.TELLTALE
    is_text = '"' in arguments[:4] or "'" in arguments[:4] or "`" in arguments[:4]
    is_sentence = is_text and (re.match(_SENTENCE, arguments) or re.match(_COMPLAINT, arguments))
    is_sentence = is_sentence or re.match(_PROSE, arguments)
    return Wording.SENTENCE if is_sentence else Wording.TERSE


def is_tagged_debug(site: Site) -> bool:
    """Even a command does not mean to show its user this."""
    return bool(re.match(_TAGGED_DEBUG, site.arguments[:_CHARACTERS_READ]))


def in_context(sites: list[Site]) -> Iterator[tuple[Site, Wording]]:
    """A terse print on the line after a sentence continues it."""
    after_sentence = -1
    for site in sorted(sites, key=lambda site: site.node.start_byte):
        style = wording(site)
        if style is Wording.TERSE and site.node.start_point[0] == after_sentence:
            style = Wording.SENTENCE
        if style is Wording.SENTENCE:
            after_sentence = site.node.start_point[0] + site.arguments.count("\n") + 1
        yield site, style


def is_meant(source: Source, site: Site, printing: Printing) -> bool:
    if _is_switched(source, site.node, printing):
        return True
    confesses = site.only_debugs or re.search(_SAYS_DEBUG, site.arguments[:_CHARACTERS_READ])
    function = source.enclosing(site.node, *printing.functions)
    if function and not site.only_debugs and only_prints(source, function):
        return True
    if function is None or confesses:
        return False
    return source.field(function, "name") == "main" or _talks_to_a_person(source, function)


def _is_switched(source: Source, node: Node, printing: Printing) -> bool:
    """Under `if verbose`, after `if quiet: return`, or behind a `cfg` for debugging."""
    branch = source.enclosing(node, *printing.branches)
    while branch:
        if _tests_a_switch(source, branch):
            return True
        branch = source.enclosing(branch, *printing.branches)
    row = node.start_point[0]
    above = source.lines[row - 1].strip() if row else ""
    if above.startswith("#[cfg(") and not above.startswith("#[cfg(not(test"):
        return True
    function = source.enclosing(node, *printing.functions)
    return function is not None and _first_opt_out(source, function, printing) < node.start_byte


@once
def _tests_a_switch(source: Source, branch: Node) -> bool:
    condition = source.field(branch, "condition")
    if re.fullmatch(_OPTION, condition):
        return True
    return condition.lower() == "false" or any(
        word in _SWITCHES or word.startswith(("debug", "verbos")) for word in words_of(condition)
    )


@once
def _first_opt_out(source: Source, function: Node, printing: Printing) -> int:
    for branch in source.within(function, *printing.branches):
        body = source.field(branch, "consequence")
        if body.strip("{} \t\n").startswith("return") and _tests_a_switch(source, branch):
            return branch.end_byte
    return function.end_byte


@once
def _talks_to_a_person(source: Source, function: Node) -> bool:
    """It asks a question, ends the process, or prints a whole report."""
    text = source.text(function)
    prints = len(re.findall(r"(?m)^[ \t]*(?:fmt\.P|p)rint(?:f|ln)?!?\(", text))
    return prints >= _PRINTS_IN_A_REPORT or bool(re.search(_ASKS_OR_EXITS, text))
