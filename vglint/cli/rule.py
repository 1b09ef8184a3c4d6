"""List the rules, or explain one."""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from vglint.cli.terminal import wants_colour, write
from vglint.config.loading import NO_CONFIG, read_rules
from vglint.config.selection import Selectors
from vglint.engine.manual import headline, manual
from vglint.engine.registry import rules_under
from vglint.engine.rule import Rule
from vglint.snapshot.project import ProjectFinder

_EXAMPLES = """\
examples:
  vglint rule                   every rule, a line each
  vglint rule unwrap-in-prod    one rule's manual
  vglint rule RS-03             the same, by its VibeGuard id
  vglint rule security          the manuals of a group
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="a rule, a group, a VibeGuard id, or `all`"
    )


def run(arguments: argparse.Namespace) -> int:
    config = NO_CONFIG._replace(rules=read_rules(ProjectFinder()(Path.cwd()).root))
    rules = sorted(rules_under(config), key=lambda rule: (rule.group, rule.name))
    if arguments.name is None:
        write(sys.stdout, _listing(rules))
        return 0
    selectors = Selectors(rules)
    selectors.require([arguments.name], "the command line")
    names = selectors.meaning(arguments.name)
    text = "\n".join(manual(rule) for rule in rules if rule.name in names)
    if wants_colour(sys.stdout):
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(re.sub(r"(?m)^( *```\w+) .*", r"\1", text)))
    else:
        write(sys.stdout, [(text, "")])
    return 0


def _listing(rules: Sequence[Rule]) -> Iterator[tuple[str, str]]:
    width = max(len(rule.name) for rule in rules)
    group = None
    for rule in rules:
        if rule.group != group:
            yield ("\n" if group else "") + f"{rule.group}\n", "bold"
            group = rule.group
        yield f"  {rule.name:<{width}}", "cyan"
        yield f"  {rule.severity if rule.default else 'off':<7}  {headline(rule)}\n", ""
