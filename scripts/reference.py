"""Writes docs/rules.md from the rules' docstrings, and docs/cli.md from the parser: `make docs`."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.cli.main import COMMANDS, build_parser
from vglint.engine.manual import headline, manual
from vglint.engine.registry import load_registry

DOCS = Path(__file__).parent.parent / "docs"
_COMMANDS = """\
# Commands

<!-- Generated from the parser by `make docs`. Do not edit. -->

`vglint COMMAND --help` prints the same, and `vglint --version` the version. Bad usage exits 2.

| command | to |
|---|---|
"""
_RULES = """\
# Rules

<!-- Generated from the rules' docstrings by `make docs`. Do not edit. -->

An **error** is certain breakage or danger, a **warning** is usually worth acting on, and a **note**
is true but usually accepted. `vglint rule NAME` prints the same text.

| rule | group | default | flags |
|---|---|---|---|
"""


def rules_page() -> str:
    rules = sorted(load_registry().rules, key=lambda rule: (rule.group, rule.name))
    rows = "".join(
        f"| [{rule.name}](#{rule.name}) | {rule.group} | {rule.severity if rule.default else 'off'}"
        f" | {headline(rule).replace('|', '&#124;')} |\n"
        for rule in rules
    )
    manuals = (re.sub(r"(?m)^## ", "### ", manual(rule)) for rule in rules)
    return _RULES + rows + "".join(f"\n#{text}" for text in manuals)


def commands_page() -> str:
    rows = "".join(f"| [`{name}`](#vglint-{name}) | {one} |\n" for name, one in COMMANDS.items())
    parsers = (_subcommands(build_parser(name))[name] for name in COMMANDS)
    named = zip(COMMANDS, parsers, strict=True)
    return _COMMANDS + rows + "".join(part for pair in named for part in _sections(*pair))


def _subcommands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    choices = (action.choices for action in parser._actions if action.nargs == argparse.PARSER)
    return next((dict(one) for one in choices if isinstance(one, dict)), {})


def _sections(name: str, parser: argparse.ArgumentParser, purpose: str = "") -> Iterator[str]:
    """The layout of argparse's own help differs between versions of Python."""
    yield f"\n{'###' if ' ' in name else '##'} `vglint {name}`\n"
    for paragraph in filter(None, (parser.description or purpose).strip().split("\n\n")):
        yield f"\n```text\n{paragraph}\n```\n" if "\n  " in paragraph else f"\n{paragraph}\n"
    shown = (one for one in parser._actions if one.dest != "help" and one.nargs != argparse.PARSER)
    if rows := [_row(one) for one in shown if one.help != argparse.SUPPRESS]:
        yield "\n| argument | meaning |\n|---|---|\n" + "".join(rows)
    if parser.epilog:
        yield f"\n```text\n{parser.epilog.strip()}\n```\n"
    listed = (one for action in parser._actions for one in getattr(action, "_choices_actions", ()))
    purposes = {one.dest: f"{one.help[:1].upper()}{one.help[1:]}." for one in listed if one.help}
    for inner, subparser in _subcommands(parser).items():
        yield from _sections(f"{name} {inner}", subparser, purposes.get(inner, ""))


def _row(action: argparse.Action) -> str:
    value = "" if action.nargs == 0 else str(action.metavar or action.dest.upper())
    value += "..." * (action.nargs in ("*", "+"))
    spelling = " ".join(filter(None, (", ".join(action.option_strings), value)))
    choices = ", ".join(f"`{one}`" for one in action.choices or ())
    default = f"default `{action.default}`" if choices and action.default else ""
    meaning = "; ".join(filter(None, ((action.help or "") % vars(action), choices, default)))
    return f"| `{spelling}` | {meaning.replace('|', '&#124;')} |\n"


PAGES = {"rules.md": rules_page, "cli.md": commands_page}

if __name__ == "__main__":
    for page, render in PAGES.items():
        (DOCS / page).write_text(render(), encoding="utf-8")
