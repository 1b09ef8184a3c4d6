"""A model-written change with 29 planted mistakes, in four languages, under default settings."""

import json

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar

FOLDER = CHECKOUT / "tests/planted"


def shows(finding, mistake):
    is_grave_enough = finding["severity"] != "note" or mistake.get("advice")
    rows = [
        place["location"]["row"]
        for place in (finding, *finding["related"])
        if place["filename"] == mistake["path"]
    ]
    is_near = any(mistake["line"] is None or abs(row - mistake["line"]) <= 3 for row in rows)
    return finding["rule"] in mistake["rules"] and is_grave_enough and is_near


def test_every_mistake_is_found_and_nothing_else(repo):
    mistakes = json.loads((FOLDER / "key.json").read_text())
    found = repo.findings(*repo.lay_out(read_txtar(FOLDER / "trees.txtar")[1]))
    assert [m["note"] for m in mistakes if not any(shows(f, m) for f in found)] == []
    assert len(found) == len(mistakes) == 29
    repo.git("checkout", "-q", "HEAD~1")
    assert repo.findings() == []
