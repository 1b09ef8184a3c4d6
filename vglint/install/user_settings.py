"""Changing the user's config: validated whole, saved atomically, and with their comments kept."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import tomlkit
from tomlkit.items import InlineTable

from vglint.config.loading import parse_toml
from vglint.guard.catalog import BUILT_IN
from vglint.guard.user_config import (
    FORMAT_VERSION,
    UserConfig,
    parse_user_config,
    read_user_config,
    user_config_path,
)
from vglint.guard.user_rules.rule import UserRule
from vglint.install.plan import FileChange, Plan, apply
from vglint.install.toml_blocks import TomlBlocks
from vglint.model.errors import UsageError, unknown_name
from vglint.model.text import decode

_BOM = b"\xef\xbb\xbf"


class Draft:
    """The config as it will be. The file is untouched until `save`."""

    def __init__(self) -> None:
        self._before = read_user_config()
        self.text = decode(self._before or b"")
        if not self.text.strip():
            self.text = f"version = {FORMAT_VERSION}\n"

    def save(self) -> UserConfig:
        """Raises UsageError, leaving the file as it was."""
        config = parse_user_config("nothing was changed", self.text)
        before = self._before or b""
        text = self.text.replace("\n", "\r\n") if b"\r\n" in before else self.text
        try:
            after = _BOM * before.startswith(_BOM) + text.encode()
        except UnicodeEncodeError:
            raise UsageError("nothing was changed: the text is not valid UTF-8") from None
        plan, path = Plan(), user_config_path()
        plan.add(
            FileChange(path=path, before=self._before, after=after, ours_before="", ours_after="")
        )
        apply(plan.changes)
        return config

    def set_mode(self, mode: str) -> None:
        with self._blocks() as blocks, blocks.editing(0) as top:
            top["mode"] = mode

    def add_rule(self, rule: UserRule) -> None:
        fields = msgspec.to_builtins(rule)
        if "match" in fields:
            fields["match"] = _inline(fields["match"])
        with self._blocks() as blocks:
            if 0 in blocks.holding("rules"):
                with blocks.editing(0) as top:
                    top["rules"].append(_inline(fields))
            else:
                blocks.append(f"[[rules]]\n{tomlkit.dumps(fields)}")

    def remove_rule(self, name: str) -> None:
        with self._blocks() as blocks:
            places = _rule_places(blocks)
            if name not in places:
                raise UsageError(unknown_name("rule", name, places))
            numbers, position = places[name]
            if numbers == [0]:
                with blocks.editing(0) as top:
                    del top["rules"][position]
            else:
                for number in numbers:
                    blocks.remove(number)

    def switch(self, name: str, is_on: bool) -> None:
        """A rule of the user's, or else a built-in check."""
        with self._blocks() as blocks:
            places = _rule_places(blocks)
            if name in places:
                numbers, position = places[name]
                with blocks.editing(numbers[0]) as table:
                    table["rules"][position]["enabled"] = is_on
            elif name not in BUILT_IN:
                raise UsageError(unknown_name("rule or check", name, [*places, *BUILT_IN]))
            elif holders := blocks.holding("checks"):
                with blocks.editing(min(holders)) as table:
                    table["checks"][name] = is_on
            else:
                blocks.append(tomlkit.dumps({"checks": {name: is_on}}))

    @contextmanager
    def _blocks(self) -> Iterator[TomlBlocks]:
        """A faulty rule can still be removed, so long as the tables have their shapes."""
        name = str(user_config_path())
        table = parse_toml(name, self.text)
        rules, checks = table.get("rules", []), table.get("checks", {})
        is_listed = isinstance(rules, list) and all(isinstance(rule, dict) for rule in rules)
        if not is_listed or not isinstance(checks, dict):
            parse_user_config(name, self.text)
        blocks = TomlBlocks(self.text)
        yield blocks
        self.text = blocks.text


def _rule_places(blocks: TomlBlocks) -> dict[str, tuple[list[int], int]]:
    """By id: the blocks that a rule is written in, and its position in the first of them."""
    places: dict[str, tuple[list[int], int]] = {}
    numbers: list[int] = []
    for number, part in blocks.holding("rules").items():
        if isinstance(part, dict):  # A `[rules.match]` table.
            numbers.append(number)
            continue
        numbers = [number]
        places |= {str(rule.get("id")): (numbers, at) for at, rule in enumerate(part)}
    return places


def _inline(fields: dict[str, object]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(fields)
    return table
