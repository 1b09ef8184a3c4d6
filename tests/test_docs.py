import re

import msgspec
import pytest

from scripts import reference
from tests.sandbox import CHECKOUT
from vglint.config.schema import Config

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
PAGES += [CHECKOUT / "CHANGELOG.md", CHECKOUT / "CONTRIBUTING.md"]


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_current(name):
    text = (reference.DOCS / name).read_text(encoding="utf-8")
    assert text == reference.PAGES[name](), "run `make docs`"


def test_the_home_page_lists_every_page():
    home = (reference.DOCS / "index.md").read_text(encoding="utf-8")
    pages = (page.relative_to(reference.DOCS).as_posix() for page in reference.DOCS.rglob("*.md"))
    assert [page for page in pages if f"]({page})" not in home] == ["index.md"]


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
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
