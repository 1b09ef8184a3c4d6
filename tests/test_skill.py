import json
from datetime import date, timedelta

import pytest

SKILL = """\
---
name: stale-lock
description: Mend a lock file that has drifted.
---
## When to Activate
An install fails.

## Red flags:
- one
* two
### Rare
1. three

## Checklist
- [ ] one
- [x] two
- [ ] three
"""
OUTCOMES = {
    "repair": ("failure", "success", "target"),
    "break": ("success", "failure", "target"),
    "same": ("success", "success", "unrelated"),
    "stray": ("success", "failure", "unrelated"),
}


def trials(kinds, prefix="s", days_old=0, **changes):
    records = (
        dict(zip(("without_skill", "with_skill", "scenario_type"), OUTCOMES[kind], strict=True))
        | {"scenario_id": f"{prefix}{number}", "scored_against_agent": "model-1"}
        | {"scored_at": f"{date.today() - timedelta(days_old)}T09:00:00Z"}
        | changes
        for number, kind in enumerate(kinds.split())
    )
    return "\n".join(map(json.dumps, records)) + "\n"


def validate(folder, *options):
    result = folder.vglint("skill", "validate", ".", "--json", *options)
    report = json.loads(result.out)
    assert result.status == (report["verdict"] != "pass")
    return report


def test_a_sound_skill_passes_however_it_is_saved(folder):
    folder.write({"SKILL.md": "\ufeff" + SKILL.replace("\n", "\r\n")})
    result = folder.vglint("skill", "validate", "SKILL.md")
    assert (result.status, result.out.splitlines()[0]) == (0, "pass (by format)")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("---\nname", "name", "begin it with front matter"),
        ("stale-lock", "Stale Lock", "lower-case words"),
        ("description:", "about:", "a `description`"),
        ("Mend a", "Mend: a", "not valid YAML (line 3)"),
        ("An install fails.", "<!-- to do -->", "`When to Activate` is empty"),
        ("1. three", "```\n- three\n```", "`Red Flags` has 2 list items"),
        ("- [ ] three", "- [ ]\n  - nested\n# Next\n- three", "`Checklist` has 2 list items"),
        ("## Checklist", "Checklist", "add a `## Checklist` section"),
    ],
)
def test_faults_of_format(folder, old, new, problem):
    folder.write({"SKILL.md": SKILL.replace(old, new), "t.jsonl": trials("repair same same")})
    report = validate(folder, "--trials", "t.jsonl")
    [reason] = report["reasons"]
    assert (report["verdict"], problem in reason) == ("fail", True)


@pytest.mark.parametrize(
    ("text", "options", "verdict"),
    [
        (trials("repair same same", days_old=89), ["--agent", "model-1"], "pass"),
        (trials("repair same same", without_skill={"outcome": "failure"}), [], "fail"),
        (trials("repair same"), [], "fail"),
        (trials("same same"), [], "fail"),
        (trials("repair break same same"), ["--justification", "rare"], "fail"),
        (trials("repair repair stray same same"), ["--justification", "rare"], "advisory"),
        (trials("repair repair break same same"), [], "needs_justification"),
        (trials("repair repair break same same"), ["--justification", "rare"], "pass"),
        (trials("same", days_old=91), [], "stale"),
        (trials("repair same same", days_old=-9), [], "stale"),
        (trials("repair same same", scored_at=None), [], "stale"),
        (trials("repair same same"), ["--agent", "model-2"], "stale"),
    ],
    ids=lambda value: value if isinstance(value, str) and "{" not in value else "",
)
def test_the_gate(folder, text, options, verdict):
    folder.write({"SKILL.md": SKILL, "t.jsonl": text})
    assert validate(folder, "--trials", "t.jsonl", *options)["verdict"] == verdict


def test_held_out_trials_decide(folder):
    folder.write({"SKILL.md": SKILL, "t.jsonl": trials("repair same same")})
    folder.write({"h.jsonl": trials("break same same", prefix="h")})
    report = validate(folder, "--trials", "t.jsonl", "--held-out", "h.jsonl")
    assert (report["verdict"], report["scenarios"]["regressions"]) == ("fail", ["h0"])
    same = folder.vglint("skill", "validate", ".", "--trials", "t.jsonl", "--held-out", "t.jsonl")
    assert (same.status, "`s0` is among the other trials too" in same.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\n", "t.jsonl: it has no trials"),
        ("\n[]\n", "t.jsonl:2: Expected `object`"),
        (trials("repair") * 2, "t.jsonl:2: the scenario `s0` is there twice"),
        (trials("repair", with_skill="ok"), "`with_skill`"),
    ],
    ids=["empty", "array", "twice", "outcome"],
)
def test_bad_trials_are_named(folder, text, complaint):
    folder.write({"SKILL.md": SKILL, "t.jsonl": text})
    result = folder.vglint("skill", "validate", ".", "--trials", "t.jsonl")
    assert (result.status, complaint in result.err) == (2, True)
