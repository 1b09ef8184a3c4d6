"""`vglint observe`: the views, the metrics and the page."""

import json
import re
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from tests.hooks import Agent
from tests.journals import log, remark
from vglint.journal.database import journal_path
from vglint.report.charts import over_time

VIEWS = ("summary", "health", "session", "value")
HOSTILE = '"><script src=//x.invalid></script>{{7*7}}\x1b[31m\u202e'


def view(folder, *words):
    result = folder.vglint("observe", *words, "--json")
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def rows(table):
    return [tuple(row.values()) for row in table]


class Page(HTMLParser):
    def __init__(self, folder, *options):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        path = folder.home / "report.html"
        assert folder.vglint("observe", "report", "-o", str(path), *options).status == 0
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text = re.sub(r"\s+", " ", f"{self.text} {data}")


@pytest.mark.parametrize("name", VIEWS)
def test_an_empty_journal_says_so_and_is_not_created(folder, name):
    assert folder.vglint("observe", name).out.startswith("The journal is empty.")
    figures = view(folder, name)
    assert [key for key, value in figures.items() if value] == ["project", "since"]
    assert not journal_path().parent.exists()


def test_an_empty_window_is_told_from_an_empty_journal(folder):
    log(folder.root, days=9)
    assert "Try --days N or --global" in folder.vglint("observe", "summary").out
    assert "No events" in folder.vglint("observe", "export", "prometheus").err
    assert "No events" in Page(folder).text


def test_scope_and_window(folder):
    for project in ("", "/.claude/worktrees/fix", "-two", "0"):
        log(f"{folder.root}{project}")
    log(folder.root, days=2)
    log(folder.root, days=8)
    expected = {
        "summary": 3,
        "health": 2,
        "summary --hours 47": 2,
        "summary --days 9": 4,
        "summary --global": 5,
        f"summary --global --days {'9' * 400}": 6,
        "summary --project ../project-two": 1,
    }
    assert {words: view(folder, *words.split())["events"] for words in expected} == expected


def test_summary_and_health(folder):
    for milliseconds in range(1, 17):
        log(folder.root, milliseconds=milliseconds)
    held_back = remark("debug-print", "record", path="b.py")
    log(folder.root, remark("stub-body", path="a.py"), held_back, milliseconds=17, times=2)
    log(folder.root, remark("failure", "notify", "out of time"), milliseconds=19)
    stopped = remark("consent", "deny"), remark("force-push", "ask")
    log(folder.root, *stopped, host="codex", milliseconds=2500, subject="git push -f")

    summary, health = view(folder, "summary"), view(folder, "health")
    assert summary["verdicts"] == {"pass": 16, "advise": 2, "notify": 1, "deny": 1}
    assert (summary["hosts"], summary["percent_intervened"]) == ({"claude": 19, "codex": 1}, 20)
    assert rows(summary["rules"]) == [("stub-body", 2, 0), ("force-push", 1, 1)]
    assert rows(summary["files"]) == [(str(folder.root), "a.py", 2)]
    assert rows(summary["latency"]) == [("before-tool", 20, 10, 19, 2500)]
    assert (health["slow_events"], health["guard_failures"]) == (1, 1)
    assert rows(health["incidents"])[0][1:] == ("codex", "deny", "force-push", "git push -f")
    table = folder.vglint("observe", "summary", "--top", "1").out
    assert "\nRules\n  rule       remarks  stopped\n  stub-body        2        0\n\n" in table


def test_value_follows_what_an_agent_really_did(repo):
    stub = "def {}():{}\n    raise NotImplementedError('TODO')\n".format
    repo.commit({"pyproject.toml": '[project]\nname = "shop"\n'})
    agent = Agent(repo)
    agent.prompt()
    for name in ("mended", "left", "silenced"):
        agent.write(f"{name}.py", stub(name, ""))
    agent.write("mended.py", "def mended():\n    return 1\n")
    agent.write("silenced.py", stub("silenced", "  # vglint: ignore[stub-body] comes next week"))
    agent.offer("git push --force origin main")
    assert rows(view(repo, "value")["findings"]) == [("stub-body", 3, 0, 0, 0, 3)]
    agent.stop()
    agent.stop(again=True)

    value = view(repo, "value")
    assert rows(value["findings"]) == [("stub-body", 3, 1, 1, 1, 0)]
    assert rows(value["stopped"]) == [("force-push", 0, 1)]


def test_a_reminder_about_a_file_is_no_finding(folder):
    log(folder.root, remark("overlap", path="a.py", key="pair"), remark("my-rule", key="my-rule"))
    assert view(folder, "value")["findings"] == []


def test_a_session_is_found_by_its_beginning_in_any_project_and_at_any_age(folder):
    log("/elsewhere", remark("stub-body", text="finish it"), session="abc", days=40)
    log("/elsewhere", session="abc", days=39, subject="/elsewhere/a.py")
    log(folder.root, session="abcd")
    assert [row["session"] for row in view(folder, "session")["sessions"]] == ["abcd"]
    steps = view(folder, "session", "abc")["steps"]
    assert [(step["verdict"], step["subject"]) for step in steps] == [
        ("advise", ""),
        ("pass", "a.py"),
    ]
    assert "stub-body  advise  finish it\n" in folder.vglint("observe", "session", "abc").out
    assert "several sessions" in folder.vglint("observe", "session", "ab").err
    assert "no session" in folder.vglint("observe", "session", "%").err


def test_metrics_have_bounded_labels(folder):
    names = [remark(f"rule-{number}", path="private.py", key=str(number)) for number in range(130)]
    log("/elsewhere", *names, milliseconds=30, subject="private", session="private", tool="private")
    text = folder.vglint("observe", "export", "prometheus").out
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert "private" not in text and "elsewhere" not in text
    assert all(name.startswith("vglint_") for name, *_ in samples)
    assert samples["vglint_events", "claude", "before-tool", "advise"] == 1
    assert samples["vglint_remarks", "other"] == 30
    assert samples["vglint_findings", "unsettled", "other"] == 30
    bucket = "vglint_hook_duration_seconds_bucket"
    assert [samples[bucket, limit, "before-tool"] for limit in ("0.025", "0.05")] == [0, 1]


def test_the_histogram_is_whole(folder):
    for milliseconds in (30, 20_000):
        log("/elsewhere", milliseconds=milliseconds)
    text = folder.vglint("observe", "export", "prometheus").out
    (family,) = (one for one in text_string_to_metric_families(text) if "duration" in one.name)
    samples = {
        (sample.name.removeprefix(family.name), sample.labels.get("le")): sample.value
        for sample in family.samples
    }
    assert family.type == "histogram"
    assert samples["_count", None] == samples["_bucket", "+Inf"] == 2
    assert (samples["_sum", None], samples["_bucket", "10.0"]) == (20.03, 1)


def test_the_page_has_the_journal_and_the_project_as_it_is(folder):
    folder.write({"a.py": "import b\n", "b.py": "import a\n"})
    log(folder.root, remark("finding-fixed", "record", "stub-body", "a.py", "key"))
    log(folder.root, remark("force-push", "ask"), subject="git push -f", times=2)
    text = Page(folder).text
    for part in ("3 events judged", "1 findings fixed", "2 calls stopped", "git push -f"):
        assert part in text
    assert "Import cycles a.py → b.py → a.py" in text
    assert str(folder.root) not in text


@pytest.mark.parametrize("scope", [[], ["--global"]])
def test_text_stays_text(folder, scope):
    folder.write({"<img src=x>\udcff.py": "import json\njson.parse\n"})
    remarks = remark(HOSTILE, "deny", HOSTILE, HOSTILE, "key"), remark("failure", "notify", HOSTILE)
    fields = dict.fromkeys(("host", "session", "moment", "tool", "subject"), HOSTILE)
    log(folder.root / "<img src=x>", *remarks, **fields)
    page = Page(folder, *scope)
    assert page.tags.isdisjoint({"script", "img", "link"}) and "svg" in page.tags
    assert page.attributes.isdisjoint({"src", "href"})
    assert "<img src=x>" in page.text and "url(" not in page.text
    for text in (page.text, *(folder.vglint("observe", name, *scope).out for name in VIEWS)):
        assert r"</script>{{7*7}}\x1b[31m\u202e" in text
        assert "\x1b" not in text


def test_the_page_goes_into_the_state_folder_by_default(folder):
    log(folder.root)
    said = folder.vglint("observe", "report", "--global").out
    (page,) = journal_path().parent.glob("reports/all-projects-*.html")
    assert said == f"Wrote {page}\n"


@given(st.integers(1, 30_000), st.lists(st.tuples(st.floats(-0.1, 1), st.integers(1, 10**6))))
def test_the_chart_holds_every_event(hours, events):
    now, span = datetime(2026, 3, 29, 12, 30, tzinfo=UTC), timedelta(hours=hours)
    timeline = sorted((now - span * age, "deny", count) for age, count in events)
    chart = over_time(timeline, now - span, now)
    heights = [column.height for column in chart.columns]
    assert sum(heights) == sum(count for _, count in events)
    assert len(heights) <= 92 and 2 <= len(chart.grid) <= 5 and max(heights) <= chart.grid[-1]


def test_a_damaged_journal_gets_a_message(folder):
    folder.write({journal_path(): "not a database" * 100})
    for words in (["observe", "summary"], ["gc"]):
        result = folder.vglint(*words)
        assert result.status == 2 and "vglint doctor" in result.err
