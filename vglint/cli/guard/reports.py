"""`vglint guard rules`, `status` and `trace`, which change nothing."""

import argparse
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime

import msgspec

from vglint.guard.catalog import BUILT_IN
from vglint.guard.user_config import UserConfig, load_user_config, user_config_path
from vglint.guard.user_rules.rule import TIMINGS, UserRule
from vglint.journal.database import journal_path, read_journal
from vglint.journal.records import last_decisions
from vglint.judge.errors import JudgeError
from vglint.judge.key import VARIABLE, find_key
from vglint.model.errors import UsageError
from vglint.model.text import printable

AddAction = Callable[..., argparse.ArgumentParser]
_TRACED = 20


def add_actions(add: AddAction) -> None:
    for name, purpose, action in (
        ("rules", "list your rules and the built-in checks", _rules),
        ("status", "show the mode, and what is switched on", _status),
        ("trace", f"show the last {_TRACED} decisions", _trace),
    ):
        parser = add(name, help=purpose)
        parser.add_argument("--json", action="store_true", help="print JSON")
        parser.set_defaults(action=action)


def _rules(arguments: argparse.Namespace) -> int:
    config = load_user_config()
    checks = _checks(config)
    if arguments.json:
        rules = [msgspec.to_builtins(rule) | {"enabled": rule.enabled} for rule in config.rules]
        timings = {
            timing: {"meaning": traits.meaning, "actions": traits.actions}
            for timing, traits in TIMINGS.items()
        }
        print(json.dumps({"rules": rules, "checks": checks, "timings": timings}, indent=2))
        return 0
    print("Your rules:" if config.rules else "You have no rules; `vglint guard add` makes one.")
    for rule in config.rules:
        print(f"  {_on_or_off(rule.enabled)} {rule.id}: {rule.action} at {rule.when}")
        for detail in _details(rule):
            print(f"        {printable(detail)}")
    print("Built-in checks, each with the first profile that runs it:")
    for name, profile in BUILT_IN.items():
        print(f"  {_on_or_off(checks[name])} {name:20} {profile}")
    return 0


def _checks(config: UserConfig) -> dict[str, bool]:
    return dict.fromkeys(BUILT_IN, True) | config.checks


def _on_or_off(is_on: bool) -> str:
    return "on " if is_on else "off"


def _details(rule: UserRule) -> Iterator[str]:
    for key, value in msgspec.to_builtins(rule.match).items():
        yield f"{key}: {value if isinstance(value, str) else ', '.join(value)}"
    if rule.question:
        yield f"question: {rule.question} (from {rule.threshold:g}; on error, {rule.fallback})"
    if rule.message:
        yield f"message: {rule.message}"


def _key_source() -> str:
    """Where the judge's key comes from. The key itself is never shown."""
    try:
        key = find_key()
    except JudgeError as error:
        raise UsageError(str(error)) from None
    return "none" if key is None else "saved" if key.is_saved else f"${VARIABLE}"


def _status(arguments: argparse.Namespace) -> int:
    config = load_user_config()
    facts = {
        "mode": config.mode,
        "config": str(user_config_path()),
        "key": _key_source(),
        "rules": [rule.id for rule in config.rules if rule.enabled],
        "off": [
            *(name for name, is_on in config.checks.items() if not is_on),
            *(rule.id for rule in config.rules if not rule.enabled),
        ],
    }
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return 0
    for name, fact in facts.items():
        print(f"{name:8}{printable(fact if isinstance(fact, str) else ', '.join(fact) or 'none')}")
    print("`vglint status` says which agents call the guard.")
    return 0


def _trace(arguments: argparse.Namespace) -> int:
    path, rows = journal_path(), []
    try:
        if path.exists() and path.stat().st_size:
            with closing(read_journal(path)) as journal:
                rows = last_decisions(journal, _TRACED)
    except sqlite3.Error as error:
        raise UsageError(f"{path}: {error}") from None
    decisions = [
        {"time": _local(time), "host": host, "moment": moment, "effect": effect, "source": source}
        for time, host, moment, effect, source in rows
    ]
    if arguments.json:
        print(json.dumps(decisions, indent=2))
        return 0
    for decision in decisions:
        print(printable("{time}  {host:7}{moment:14}{effect:7}{source}".format_map(decision)))
    if not decisions:
        print("The guard has decided nothing yet.")
    return 0


def _local(time: float) -> str:
    return datetime.fromtimestamp(time).astimezone().isoformat(timespec="seconds")
