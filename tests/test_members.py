"""`vglint members`."""

import json

import pytest

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "cart.py": (
        "from elsewhere import Remote\n\n\n"
        "class Cart:\n    def __init__(self, owner):\n        self.owner = owner\n\n"
        "    def add(self, item, count=1): ...\n\n\nclass Proxy(Remote): ...\n"
    ),
    "order.ts": "interface B { id: 1 }\ninterface Order extends B { pay(a?: 1): void }\n",
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "job.go": "package shop\n\ntype Job struct{ Tries int }\n\nfunc (j Job) Run(limit int) {}\n",
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": "pub struct Tax { pub rate: u8 }\nimpl Tax { pub fn on(&self, net: u8) {} }\n",
}


def offered(repo, name):
    (listing,) = json.loads(repo.vglint("members", name, "--output-format", "json").out)
    return [line for one in listing["members"] for line in one["signatures"] or [one["name"]]]


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("Cart", ["add(item, count?)", "owner"]),
        ("Order", ["id", "pay(a?)"]),
        ("Job", ["Run(limit)", "Tries"]),
        ("Tax", ["on(net)", "rate"]),
    ],
)
def test_a_type_of_the_project_lists_what_it_has_and_inherits(repo, name, members):
    repo.write(FILES)
    assert offered(repo, name) == members


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("pathlib.Path", "exists"),
        ("str", "removeprefix"),
        ("net/http.Client", "Do"),
        ("node:fs/promises", "readFile"),
        ("std::collections", "HashMap"),
    ],
)
def test_the_standard_libraries_are_known(repo, name, member):
    repo.write(FILES)
    assert member in {one.partition("(")[0] for one in offered(repo, name)}


def test_the_text_shows_the_constructor_and_says_when_the_list_is_partial(repo):
    repo.write(FILES)
    whole, partial = (repo.vglint("members", name).out for name in ("Cart", "Proxy"))
    assert whole == "Cart (cart.py)\n  Cart(owner)\n    add(item, count?)\n    owner\n"
    assert "may have other members" in partial


@pytest.mark.parametrize("name", ["Basket", "Cart.nothing", "", "..", "::", "\x1b[2J"])
def test_an_unknown_name_is_said_to_be_so(repo, name):
    repo.write(FILES)
    run = repo.vglint("members", name)
    assert (run.status, run.out[:16], "\x1b" in run.out) == (1, "Nothing is known", False)
