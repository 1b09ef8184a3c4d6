"""The walk's short cuts hide nothing but details."""

import random

import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar
from vglint.languages.registry import source_of
from vglint.syntax.dialects import DIALECTS, dialect_of
from vglint.syntax.parsing import detail_kind_ids, named_kind_ids, parse, walk


@pytest.mark.parametrize("name", ["py", "rs", "go", "ts", "tsx"])
def test_short_cuts_lose_no_other_node(name):
    dialect, chooser = DIALECTS[name], random.Random(0)
    cases = (read_txtar(case)[1] for case in sorted(CHECKOUT.glob("fixtures/*/*.txtar")))
    texts = [text for files in cases for path, text in files.items() if dialect_of(path) == dialect]
    everything = named_kind_ids(dialect)
    wanted = everything - detail_kind_ids(dialect)
    for text in chooser.sample(texts, 20):
        damaged = "".join(letter for letter in text if chooser.random() > 0.02)
        root = parse((text + damaged).encode(), dialect, 5, lambda data: data)
        full = walk(root, dialect, everything).by_kind
        expected = {kind: nodes for kind, nodes in full.items() if kind in wanted}
        assert walk(root, dialect, wanted).by_kind == expected


def test_details_are_found_when_asked_for():
    source = source_of("total(cart.items)\n", DIALECTS["py"])
    (attribute,) = source.nodes("attribute")
    assert list(map(source.text, source.within(attribute, "identifier"))) == ["cart", "items"]
    assert list(map(source.text, source.nodes("identifier"))) == ["total", "cart", "items"]
