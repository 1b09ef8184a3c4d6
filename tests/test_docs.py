import re

import msgspec
import pytest

from tests import rules_page
from tests.sandbox import CHECKOUT
from vglint.config.schema import Config

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_rules_page_is_current():
    assert rules_page.PAGE.read_text(encoding="utf-8") == rules_page.render(), "run `make docs`"


def test_every_config_key_is_documented():
    page = (CHECKOUT / "docs/configuration.md").read_text(encoding="utf-8")
    keys = [field.encode_name for field in msgspec.structs.fields(Config)]
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_config_examples_are_accepted(repo):
    page = (CHECKOUT / "docs/configuration.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```toml\n(.*?)^```", page, flags=re.MULTILINE | re.DOTALL)
    assert examples
    for example in examples:
        repo.write({"vglint.toml": example})
        assert repo.vglint("check").err == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
