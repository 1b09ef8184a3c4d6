"""Writes docs/rules.md from the rules' docstrings. Run it with `make docs`."""

import re

from tests.sandbox import CHECKOUT
from vglint.engine.manual import headline, manual
from vglint.engine.registry import load_registry

PAGE = CHECKOUT / "docs" / "rules.md"
INTRODUCTION = """\
# Rules

<!-- Generated from the rules' docstrings by `make docs`. Do not edit. -->

An **error** is certain breakage or danger, a **warning** is very likely a defect, and a **note** is
advice. `vglint rule NAME` prints the same text.

| rule | group | default | flags |
|---|---|---|---|
"""


def render():
    rules = sorted(load_registry().rules, key=lambda rule: (rule.group, rule.name))
    rows = "".join(
        f"| [{rule.name}](#{rule.name}) | {rule.group} | {rule.severity if rule.default else 'off'}"
        f" | {headline(rule).replace('|', '&#124;')} |\n"
        for rule in rules
    )
    manuals = (re.sub(r"(?m)^## ", "### ", manual(rule)) for rule in rules)
    return INTRODUCTION + rows + "".join(f"\n#{text}" for text in manuals)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
