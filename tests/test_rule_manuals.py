"""Each rule's docstring is complete, and its examples are true."""

import inspect
import re

import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import expand_tokens
from vglint.engine.manual import headline
from vglint.engine.registry import load_registry

RULES = {rule.name: rule for rule in load_registry().rules}
DEFAULT_PATHS = {
    "python": "app.py",
    "rust": "src/lib.rs",
    "go": "app.go",
    "typescript": "src/app.ts",
    "tsx": "src/App.tsx",
    "javascript": "src/app.js",
}
# No short example can show these; their fixtures or tests do.
WITHOUT_EXAMPLES = {"file-too-long", "instruction-overload", "stale-todo", "unread-file"}


def sections(rule):
    parts = re.split(r"^## (.+)\n", inspect.cleandoc(rule.docstring), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def example_files(section):
    blocks = re.findall(r"^```(\w+) ?(.*)\n((?s:.*?))^```", section, flags=re.MULTILINE)
    return {path or DEFAULT_PATHS[language]: expand_tokens(code) for language, path, code in blocks}


@pytest.mark.parametrize("name", RULES)
def test_manual_has_its_sections(name):
    expected = {"Why it matters", "Limits"}
    if name not in WITHOUT_EXAMPLES:
        expected |= {"Bad", "Good"}
    assert expected <= set(sections(RULES[name]))
    assert 10 < len(headline(RULES[name])) <= 100


@pytest.mark.parametrize("name", sorted(set(RULES) - WITHOUT_EXAMPLES))
@pytest.mark.parametrize("section", ["Bad", "Good"])
def test_example_is_what_it_claims(name, section, repo):
    files = example_files(sections(RULES[name])[section])
    assert files
    assert bool(repo.places(name, *repo.lay_out(files))) == (section == "Bad")


@pytest.mark.parametrize("name", sorted(set(RULES) - {"stale-todo", "unread-file"}))
def test_rule_has_fixtures(name):
    assert list((CHECKOUT / "fixtures" / name).glob("*.txtar"))
