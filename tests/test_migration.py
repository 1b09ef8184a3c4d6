"""`vglint init` on a project of VibeGuard's, and the page about moving over."""

import json
import re

import pytest

from tests.samples import ANY
from tests.sandbox import CHECKOUT
from vglint.engine.registry import load_registry
from vglint.guard.catalog import BUILT_IN
from vglint.install.vibeguard_import import CHECKS_BY_NAME, RULES_BY_GUARD
from vglint.model.toml_text import load_toml


def carry(folder, settings):
    """The config that was written, which must be valid, and what was left behind."""
    folder.write({".vibeguard.json": "\ufeff" + json.dumps(settings)})
    out = folder.vglint("init").out
    assert folder.vglint("check", "--no-cache").status in (0, 1)
    config = load_toml((folder.root / "vglint.toml").read_text(encoding="utf-8"))
    return config, re.findall("not carried over: (.*)", out)


def suppression(rule_id, path, **rest):
    entry = {"hook": "post-edit-guard", "rule_id": rule_id, "path": path, "action": "suppress"}
    return entry | {"reason": "ported code,\nto be replaced"} | rest


def test_rules_guards_and_suppressions_take_effect(folder):
    folder.write({"old/a.ts": ANY, "new/a.ts": ANY})
    settings = {
        "profile": "core",
        "disabled_rules": ["RS-03"],
        "disabled_guards": ["check_circular_deps", "check_duplicate_types"],
        "scoped_suppressions": [
            suppression("TS-01", "old/**"),
            suppression("SEC-02", 'dé"mo/*', action="downgrade_to_warn"),
        ],
    }
    config, left = carry(folder, settings)
    assert left == []
    assert config["ignore"] == ["import-cycle", "unwrap-in-prod"]
    assert config["overrides"] == [
        {"paths": ["*.rs"], "ignore": ["duplicate-type"]},
        {"paths": ["old/**"], "ignore": ["any-abuse"]},
        {"paths": ['dé"mo/*'], "severity": {"hardcoded-secret": "warning"}},
    ]
    assert folder.places("any-abuse") == ["new/a.ts:1"]
    assert "is not read" not in folder.vglint("init").out


def test_all_that_is_left_behind_is_named(folder):
    settings = {
        "profile": "strict",
        "enforcement": "warn",
        "languages": ["go"],
        "gc": {"worktree_max_days": 3},
        "colour": True,
        "disabled_hooks": ["pre-bash-guard", "post-build-check"],
        "disabled_rules": ["U-02", "all"],
        "disabled_guards": "check_any_abuse",
        "scoped_suppressions": [
            suppression("RS-03", "a/**", expires_at="2020-01-01"),
            suppression("L1", "a/**"),
            suppression("RS-03", "!a"),
            {"rule_id": "RS-03"},
            suppression("RS-03", "b/**", expires_at="2999-01-01", code="X"),
        ],
    }
    config, left = carry(folder, settings)
    assert config.keys() == {"version", "overrides"}
    assert config["overrides"] == [{"paths": ["b/**"], "ignore": ["unwrap-in-prod"]}]
    expected = [
        "profile: .* --profile strict",
        "enforcement: .* mode observe",
        "languages: ",
        "gc: ",
        "colour: it has no counterpart",
        "disabled_hooks: pre-bash-guard: .* guard disable shell",
        "disabled_hooks: post-build-check: ",
        "disabled_rules: U-02: ",
        "disabled_rules: all: ",
        "disabled_guards: Expected `array`",
        r".*\[0\]: it expired",
        r".*\[1\]: no lint rule",
        r".*\[2\]: its path",
        r".*\[3\]: .*`path`",
        r".*\[4\].expires_at: ",
        r".*\[4\].code: ",
    ]
    assert [pair for pair in zip(expected, left, strict=True) if not re.match(*pair)] == []


@pytest.mark.parametrize("text", ["{broken", "[]"])
def test_a_broken_file_stops_init_so_that_it_can_be_run_again(folder, text):
    folder.write({".vibeguard.json": text})
    result = folder.vglint("init")
    assert (result.status, "mend or move it" in result.err) == (2, True)
    assert not (folder.root / "vglint.toml").exists()


def test_a_standing_config_is_kept(folder):
    folder.write({".vibeguard.json": "{}", "vglint.toml": ""})
    assert ".vibeguard.json is not read" in folder.vglint("init").out


def test_the_page_and_the_tables_agree_with_the_rules_and_checks():
    page = (CHECKOUT / "docs/migrating.md").read_text(encoding="utf-8")
    rules = load_registry().rules
    pairs = [(alias, rule.name) for rule in rules for alias in rule.aliases]
    pairs += [(guard, name) for guard, names in RULES_BY_GUARD.items() for name in names.split()]
    assert {name for _, name in pairs} <= {rule.name for rule in rules}
    assert set(CHECKS_BY_NAME.values()) <= set(BUILT_IN)
    assert [
        (theirs, ours)
        for theirs, ours in [*pairs, *CHECKS_BY_NAME.items()]
        if not re.search(rf"(?m)^\|.*\b{theirs}\b.*`{ours}`", page)
    ] == []
