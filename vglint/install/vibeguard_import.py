"""Turning VibeGuard's `.vibeguard.json` into the settings of a `vglint.toml`."""

import json
from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec

from vglint.config.globs import Globs
from vglint.config.selection import Selectors
from vglint.engine.registry import load_registry
from vglint.model.errors import UsageError
from vglint.model.findings import Severity
from vglint.model.text import decode, printable

FILE_NAME = ".vibeguard.json"
RULES_BY_GUARD = {
    "check_any_abuse": "any-abuse ts-suppression",
    "check_circular_deps": "import-cycle",
    "check_code_slop": "swallowed-error debug-print stale-todo",
    "check_component_duplication": "duplicate-component",
    "check_console_residual": "console-residue",
    "check_dead_shims": "dead-shim",
    "check_declaration_execution_gap": "unwired-declaration",
    "check_defer_in_loop": "defer-in-loop",
    "check_dependency_layers": "layer-violation",
    "check_duplicate_constants": "duplicate-constant duplicate-type duplicate-function",
    "check_duplicate_types": "duplicate-type",
    "check_duplicates": "duplicate-type duplicate-function",
    "check_error_handling": "discarded-error",
    "check_goroutine_leak": "goroutine-leak",
    "check_naming_convention": "naming-convention",
    "check_nested_locks": "nested-locks",
    "check_semantic_effect": "effectless-action",
    "check_single_source_of_truth": "split-state",
    "check_taste_invariants": "hardcoded-ansi async-unwrap empty-panic",
    "check_test_integrity": "assertionless-test test-shadowing",
    "check_unwrap_in_prod": "unwrap-in-prod",
    "check_workspace_consistency": "workspace-drift",
}
# These guards read one language, where their rules read four.
_PATHS_BY_GUARD = {
    "check_duplicate_constants": ["*.ts", "*.tsx"],
    "check_duplicate_types": ["*.rs"],
    "check_duplicates": ["*.py"],
}
_RULES_BY_TAG = {"DEBUG": "debug-print console-residue", "STUB": "stub-body"}
CHECKS_BY_NAME = {
    "pre-bash-guard": "shell",
    "pre-edit-guard": "before-edit",
    "pre-write-guard": "before-edit",
    "post-edit-guard": "after-edit",
    "post-write-guard": "after-edit",
    "analysis-paralysis-guard": "read-streak",
    "stop-guard": "completion-check",
    "learn-evaluator": "session-metrics",
    "count-active-constraints": "instruction-budget",
    "W-13": "read-streak",
    "W-14": "overlap",
    "W-15": "churn",
    "W-16": "completion-check",
    "U-32": "instruction-budget",
}
_OTHER_HOOKS = {
    "post-build-check": "vglint builds nothing after an edit",
    "pre-commit-guard": "delete vglint's lines from git's pre-commit hook instead",
}
_YOURS = "a repository cannot weaken the guard; for all your projects, run"


class _Suppression(msgspec.Struct):
    rule_id: str
    path: str
    action: Literal["suppress", "downgrade_to_warn"]
    reason: str = ""
    code: str | None = None
    expires_at: date | None = None


class Conversion:
    """`left` names each setting that was not carried over whole, and says why."""

    def __init__(self, path: Path) -> None:
        self.left: list[str] = []
        self._ignored: set[str] = set()
        self._overrides: list[str] = []
        self._rules = load_registry().rules
        self._selectors = Selectors(self._rules)
        for key, value in _read(path).items():
            try:
                self._take(key, value)
            except msgspec.ValidationError as error:
                self.left.append(f"{key}: {error}")

    @property
    def settings(self) -> str:
        """TOML, to follow a config's other top-level keys."""
        ignore = f"ignore = {_toml(sorted(self._ignored))}\n" if self._ignored else ""
        return "\n".join([f"# Carried over from {FILE_NAME}.\n{ignore}", *self._overrides])

    def _take(self, key: str, value: object) -> None:
        match key, value:
            case ("$schema", _) | ("enforcement", "block") | ("profile", "core") | (_, []):
                return
            case "disabled_rules" | "disabled_guards" | "disabled_hooks", _:
                for name in msgspec.convert(value, list[str]):
                    self._disable(key, name)
            case "scoped_suppressions", _:
                for at, entry in enumerate(msgspec.convert(value, list[object])):
                    self._suppress(f"{key}[{at}]", entry)
            case _:
                self.left.append(f"{key}: {_advice_for_key(key, value)}")

    def _rules_for(self, name: str) -> list[str]:
        listed = RULES_BY_GUARD.get(name) or _RULES_BY_TAG.get(name)
        return sorted(listed.split() if listed else self._selectors.named([name]))

    def _disable(self, key: str, name: str) -> None:
        rules = self._rules_for(name)
        if name in _PATHS_BY_GUARD:
            self._override(name, _PATHS_BY_GUARD[name], f"ignore = {_toml(rules)}")
        elif rules:
            self._ignored.update(rules)
        elif check := CHECKS_BY_NAME.get(name):
            self.left.append(f"{key}: {name}: {_YOURS} `vglint guard disable {check}`")
        else:
            self.left.append(f"{key}: {name}: {_OTHER_HOOKS.get(name, 'it has no counterpart')}")

    def _suppress(self, place: str, entry: object) -> None:
        try:
            one = msgspec.convert(entry, _Suppression)
            _require_pattern(one.path)
        except (msgspec.ValidationError, ValueError) as error:
            self.left.append(f"{place}: {error}")
            return
        rules = self._rules_for(one.rule_id)
        if not rules:
            self.left.append(f"{place}: no lint rule has the id {one.rule_id}")
            return
        if one.expires_at and one.expires_at < date.today():
            self.left.append(f"{place}: it expired on {one.expires_at}")
            return
        until = f" (until {one.expires_at})" if one.expires_at else ""
        setting = f"ignore = {_toml(rules)}" if one.action == "suppress" else self._lowered(rules)
        self._override((one.reason or one.rule_id) + until, [one.path], setting)
        if until:
            self.left.append(f"{place}.expires_at: delete its override after {one.expires_at}")
        if one.code:
            self.left.append(f"{place}.code: its override covers all of {one.rule_id}")

    def _lowered(self, names: Collection[str]) -> str:
        """A note stays a note."""
        levels = {
            rule.name: Severity.NOTE if rule.severity is Severity.NOTE else Severity.WARNING
            for rule in self._rules
            if rule.name in names
        }
        pairs = ", ".join(f'{name} = "{level.value}"' for name, level in levels.items())
        return f"severity = {{ {pairs} }}"

    def _override(self, reason: str, paths: list[str], setting: str) -> None:
        comment = printable(" ".join(reason.split()))
        self._overrides.append(f"# {comment}\n[[overrides]]\npaths = {_toml(paths)}\n{setting}\n")


def _read(path: Path) -> dict[str, object]:
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=dict[str, object])
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{FILE_NAME}: {error}; mend or move it, and run this again") from None


def _advice_for_key(key: str, value: object) -> str:
    match key, value:
        case "profile", "minimal" | "full" | "strict":
            return f"it belongs to the installation; run `vglint install --profile {value}`"
        case "enforcement", "warn":
            return f"{_YOURS} `vglint guard mode observe`"
        case "enforcement", "off":
            return f"{_YOURS} `vglint uninstall`"
        case "profile" | "enforcement", _:
            return "its value is none of VibeGuard's"
        case "languages", _:
            return "every language found is checked; use `exclude` to leave one out"
        case "gc", _:
            return "give `vglint gc` its --days and --worktree-days instead"
    return "it has no counterpart"


def _require_pattern(path: str) -> None:
    if not path.strip() or path.startswith(("!", "#")) or printable(path) != path:
        raise ValueError("its path is no pattern")
    Globs([path])


def _toml(words: list[str]) -> str:
    """JSON and TOML write a list of printable strings alike."""
    return json.dumps(words, ensure_ascii=False)
