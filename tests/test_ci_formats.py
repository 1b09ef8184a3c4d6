"""The formats that code hosts read: sarif, github and gitlab."""

import json
from urllib.parse import unquote

import jsonschema
import pytest

from tests.samples import ANY, ANY_RULE, ONE_OF_EACH, SWALLOW, SWALLOW_RULE
from tests.sandbox import CHECKOUT
from vglint.report import sarif

SCHEMA = json.loads((CHECKOUT / "tests/sarif/sarif-2.1.0.schema.json").read_bytes())
ODD_NAME = "a b,c:50%{0}[x](y)é\n::error::.ts"
CYCLE = {
    "[id]/a.ts": 'import { b } from "./b";\nexport const a = b + 1;\n',
    "[id]/b.ts": 'import { a } from "./a";\nexport const b = a + 1;\n',
}


def output(sandbox, output_format, *arguments):
    return sandbox.vglint("check", "--output-format", output_format, *arguments).out


def sarif_run(sandbox, *arguments):
    log = json.loads(output(sandbox, "sarif", *arguments))
    jsonschema.Draft4Validator(SCHEMA).validate(log)
    (run,) = log["runs"]
    return run


def place_of(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]


def test_sarif_has_what_github_requires(repo):
    repo.write(ONE_OF_EACH)
    run = sarif_run(repo)
    rules = run["tool"]["driver"]["rules"]

    assert run["columnKind"] == "unicodeCodePoints"
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert "## Why it matters" in rule["help"]["markdown"]
        properties = rule["properties"]
        assert ("security-severity" in properties) == (properties["tags"] == ["security"])
    assert len(run["results"]) == len(ONE_OF_EACH)
    for result, finding in zip(run["results"], repo.findings(), strict=True):
        uri, region = place_of(result["locations"][0])
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == finding["rule"]
        assert (uri, result["level"]) == (finding["filename"], finding["severity"])
        assert region["startLine"] == region["endLine"] == finding["location"]["row"]
        assert region["endColumn"] > region["startColumn"] == finding["location"]["column"]
        assert result["partialFingerprints"] == {"vglint/v1": finding["fingerprint"]}


def test_sarif_of_a_clean_project_has_empty_results(repo):
    assert sarif_run(repo)["results"] == []


def test_sarif_links_to_related_locations(repo):
    repo.write(CYCLE)
    (result,) = sarif_run(repo, "--select", "import-cycle")["results"]
    (related,) = result["relatedLocations"]
    assert place_of(related)[0] == "%5Bid%5D/b.ts"
    assert rf"[\[id\]/b.ts:1]({related['id']})" in result["message"]["text"]


def test_sarif_messages_hold_no_placeholder_or_link(repo):
    repo.write({"package.json": "{}", "a.ts": 'import "./{0}[x](y)";\n'})
    (result,) = sarif_run(repo, "--select", "phantom-import")["results"]
    assert r"{{0}}\[x\](y)" in result["message"]["text"]


def test_sarif_lists_errors_then_warnings_then_notes_across_files(repo):
    config = f'severity.{ANY_RULE} = "note"\nseverity.{SWALLOW_RULE} = "warning"\n'
    invented = "import json\njson.parse\n"
    repo.write({"a.ts": ANY, "b.py": SWALLOW, "c.py": invented, "d.ts": ANY, "vglint.toml": config})
    levels = [result["level"] for result in sarif_run(repo)["results"]]
    assert levels == ["error", "warning", "note", "note"]


def test_sarif_keeps_the_gravest_results_and_says_what_it_left_out(repo, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 1)
    repo.write({**ONE_OF_EACH, "vglint.toml": f'severity.{ANY_RULE} = "error"'})
    run = sarif_run(repo)
    assert [result["ruleId"] for result in run["results"]] == [ANY_RULE]
    assert "3 findings" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_file_names_stay_text(repo):
    repo.write({ODD_NAME: ANY})

    uri, _ = place_of(sarif_run(repo)["results"][0]["locations"][0])
    assert unquote(uri) == ODD_NAME
    assert not set(uri) & set(" :{[\né")
    assert json.loads(output(repo, "gitlab"))[0]["location"]["path"] == ODD_NAME
    (line,) = output(repo, "github").splitlines()
    properties = line.removeprefix("::warning ").partition("::")[0].split(",")
    assert [unquote(one) for one in properties] == [
        *(f"file={ODD_NAME}", "line=1", "endLine=1", "col=29", "endColumn=32"),
        f"title=vglint ({ANY_RULE})",
    ]


@pytest.mark.parametrize("output_format", ["sarif", "github", "gitlab"])
def test_paths_are_from_the_repository_root(repo, monkeypatch, output_format):
    repo.write({"web/rows.ts": ANY})
    from_root = output(repo, output_format)
    assert "web/rows.ts" in from_root
    monkeypatch.chdir(repo.root / "web")
    assert output(repo, output_format) == from_root
    monkeypatch.chdir(repo.root.parent)
    assert output(repo, output_format, str(repo.root)) == from_root


def test_gitlab_fingerprints_are_unique_and_survive_moved_lines(repo):
    repo.write({"jobs.py": SWALLOW * 2})
    before = json.loads(output(repo, "gitlab", "--select", "swallowed-error"))
    repo.write({"jobs.py": "\n\n" + SWALLOW * 2})
    after = json.loads(output(repo, "gitlab", "--select", "swallowed-error"))

    assert [issue["location"]["lines"]["begin"] for issue in after] == [6, 11]
    assert {issue["severity"] for issue in after} == {"major"}
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]
    assert after[0]["fingerprint"] != after[1]["fingerprint"]
