"""Model-written changes to projects in four languages, judged under default settings."""

import json

from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar

SHOP, CLINIC = (CHECKOUT / "tests/planted" / name for name in ("shop", "clinic"))


def shows(finding, mistake):
    is_grave_enough = finding["severity"] != "note" or mistake.get("advice")
    rows = [
        place["location"]["row"]
        for place in (finding, *finding["related"])
        if place["filename"] == mistake["path"]
    ]
    is_near = any(mistake["line"] is None or abs(row - mistake["line"]) <= 3 for row in rows)
    return finding["rule"] in mistake["rules"] and is_grave_enough and is_near


def unwired(found):
    """Some mistakes were planted in functions that nothing calls."""
    return [one["message"].split("`")[1] for one in found if one["rule"] == "unwired-code"]


def test_every_mistake_is_found_and_nothing_else(repo):
    mistakes = json.loads((SHOP / "key.json").read_text())
    found = repo.findings(*repo.lay_out(read_txtar(SHOP / "trees.txtar")[1]))
    assert [m["note"] for m in mistakes if not any(shows(f, m) for f in found)] == []
    assert len(found) - len(unwired(found)) == len(mistakes) == 29
    assert unwired(found) == ["reconcile", "quote_name", "load_policy", "Save", "ShardKey"]
    repo.git("checkout", "-q", "HEAD~1")
    assert repo.findings() == []


def test_thirty_more_mistakes_are_found_but_for_a_known_limit(repo):
    mistakes = json.loads((CLINIC / "key.json").read_text())
    repo.commit(read_txtar(CLINIC / "base.txtar")[1])
    repo.write(read_txtar(CLINIC / "mistakes.txtar")[1])
    found = repo.findings("--base", "HEAD")
    missed = [m["note"] for m in mistakes if not any(shows(f, m) for f in found)]
    assert missed == ["a rejection is dropped"]  # `.catch(() => {})` is taken to be meant.
    assert (len(found), len(mistakes)) == (32, 30)
    assert unwired(found) == ["cheapest", "Schedule", "can_swap"]


def test_an_honest_refactor_raises_nothing(repo):
    repo.commit(read_txtar(CLINIC / "base.txtar")[1])
    repo.become(read_txtar(CLINIC / "refactor.txtar")[1])
    assert repo.findings("--base", "HEAD", "--ignore", "dependency-change,phantom-package") == []
