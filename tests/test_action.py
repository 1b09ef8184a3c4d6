"""action.yml in a simulated GitHub job, with a folder on disk as the remote."""

import io
import json
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from tests.samples import ANY, ANY_RULE, LOOP, SWALLOW
from tests.sandbox import CHECKOUT, Result, Sandbox
from vglint.cli import action

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step.get("id", "upload"): step for step in ACTION["runs"]["steps"]}
NOTHING = "0" * 40
# Stands in for setup-python. Its environments borrow our dependencies, so pip needs no network.
OFFLINE_PYTHON = f"""\
#!/bin/sh -e
'{sys.executable}' "$@" --without-pip
for site in "$4"/lib/*/site-packages; do echo "$BORROWED" > "$site/borrowed.pth"; done
"""
TRAP = "# vglint: ignore-file[test-shadowing] must never be imported\nopen('ran', 'w')\n"


class Job:
    """`main` has old debt, and gains more after `topic` leaves it and adds `rows.ts`."""

    def __init__(self, origin, monkeypatch):
        self.origin, self._monkeypatch = origin, monkeypatch
        self.workspace = Sandbox(origin.home / "workspace", origin.home)
        self.ids = {}
        self._commit("root", {"old.py": SWALLOW, "venv.py": TRAP})
        origin.git("checkout", "-qb", "topic")
        self._commit("first", {"rows.ts": ANY})
        self._commit("topic", {"notes.txt": "more"})
        origin.git("checkout", "-q", "main")
        self._commit("main", {"loop.go": LOOP})
        origin.git("checkout", "-qb", "merge")
        origin.git("merge", "-q", "--no-edit", "topic")

    def _commit(self, name, files):
        self.origin.commit(files)
        self.ids[name] = self.origin.git("rev-parse", "HEAD")

    def start(self, branch, name, event):
        """Check out one commit, as actions/checkout does."""
        home, root = self.origin.home, self.workspace.root
        self.origin.git("clone", "-q", "--depth=1", "-b", branch, self.origin.root.as_uri(), root)
        (home / "event").write_text(json.dumps(event))
        self._monkeypatch.chdir(root)
        self.export(
            GITHUB_EVENT_NAME=name,
            GITHUB_EVENT_PATH=home / "event",
            GITHUB_OUTPUT=home / "output",
            GITHUB_REF=f"refs/heads/{branch}",
            GITHUB_STEP_SUMMARY=home / "summary",
            GITHUB_WORKSPACE=root,
            RUNNER_TEMP=home,
        )
        return self

    def pull_request(self, branch="merge"):
        sides = {"base": {"sha": self.ids["root"]}, "head": {"sha": self.ids["topic"]}}
        return self.start(branch, "pull_request", {"pull_request": sides})

    def push(self, branch, before, forced=False):
        event = {"ref": f"refs/heads/{branch}", "before": self.ids.get(before, before)}
        event |= {"forced": forced, "repository": {"default_branch": "main"}}
        return self.start(branch, "push", event)

    def export(self, **variables):
        for name, value in variables.items():
            self._monkeypatch.setenv(name, str(value))

    def enter(self, step, inputs, known):
        values = {f"inputs.{name}": one["default"] for name, one in ACTION["inputs"].items()}
        values |= {f"inputs.{name.replace('_', '-')}": text for name, text in inputs.items()}
        values |= known
        self.export(**{name: values[text.strip("${} ")] for name, text in step["env"].items()})

    def scan(self, **inputs):
        """The scan step, in this process."""
        self.enter(STEPS["scan"], inputs, {"steps.install.outputs.python": ""})
        with redirect_stdout(io.StringIO()) as out:
            return Result(action.main(), out.getvalue(), "")

    def shell(self, step, known, **inputs):
        self.enter(step, inputs, known)
        return self.workspace.attempt("bash", "-e", "-o", "pipefail", "-c", step["run"])

    @property
    def outputs(self):
        text = (self.origin.home / "output").read_text()
        fenced = re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", text)
        return dict(re.findall(r"(?m)^(\w+)=(.*)", text)) | {name: v for name, _, v in fenced}


@pytest.fixture
def job(repo, monkeypatch):
    return Job(repo, monkeypatch)


def annotated(result):
    assert result.status != 2, result.out
    return re.findall(r"(?m)^::warning file=([^,]+),", result.out)


def test_steps_run_in_a_shell(job):
    home = job.origin.home
    for name in ("vglint", "checks", "bin"):
        shutil.copytree(CHECKOUT / name, home / "action" / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, home / "action")
    job.origin.script(home / "python", OFFLINE_PYTHON)
    job.pull_request().export(
        GITHUB_ACTION_PATH=home / "action",
        BORROWED=Path(yaml.__file__).parent.parent,
        PIP_NO_INDEX=1,
        PIP_NO_BUILD_ISOLATION=0,  # pip reads this one backwards.
        PIP_COMPILE=0,
    )

    installed = job.shell(STEPS["install"], {"steps.python.outputs.python-path": home / "python"})
    assert installed.status == 0, installed.err
    known = {"steps.install.outputs.python": job.outputs["python"]}
    odd = "out/$(touch ran) `touch ran`.sarif"
    result = job.shell(STEPS["scan"], known, upload_sarif="true", sarif_file=odd)

    assert (result.status, annotated(result)) == (1, ["rows.ts"]), result.err
    assert not (job.workspace.root / "ran").exists()
    assert (job.outputs["findings"], job.outputs["upload"]) == ("1", "true")
    assert job.outputs["sarif-file"] == str(job.workspace.root / odd)
    log = json.loads((job.workspace.root / odd).read_text())
    assert [one["ruleId"] for one in log["runs"][0]["results"]] == [ANY_RULE]
    assert "<code>rows.ts:1</code>" in (home / "summary").read_text()
    assert set(re.findall(r"steps\.scan\.outputs\.([\w-]+)", str(ACTION))) <= set(job.outputs)


@pytest.mark.parametrize("branch", ["merge", "topic"])
def test_pull_request(job, branch):
    assert annotated(job.pull_request(branch).scan()) == ["rows.ts"]
    assert job.outputs["upload"] == "false"
    if branch == "merge":
        assert job.workspace.git("rev-parse", "--is-shallow-repository") == "true"


def test_merge_queue(job):
    job.start("merge", "merge_group", {"merge_group": {"base_sha": job.ids["main"]}})
    assert annotated(job.scan()) == ["rows.ts"]


@pytest.mark.parametrize(
    ("branch", "before", "forced", "expected"),
    [
        pytest.param("topic", "root", False, ["rows.ts"], id="two commits"),
        pytest.param("topic", "first", False, [], id="one clean commit"),
        pytest.param("topic", NOTHING, False, ["rows.ts"], id="new branch"),
        pytest.param("merge", "topic", True, ["rows.ts"], id="rebased branch"),
        pytest.param("main", "topic", True, ["loop.go"], id="default branch forced"),
        pytest.param("main", "1" * 40, True, ["loop.go", "old.py"], id="old tip is gone"),
        pytest.param("main", NOTHING, False, ["loop.go", "old.py"], id="first push"),
    ],
)
def test_push(job, branch, before, forced, expected):
    assert annotated(job.push(branch, before, forced).scan()) == expected


def test_inputs(job):
    job.start("merge", "schedule", {})
    assert annotated(job.scan()) == ["loop.go", "old.py", "rows.ts"]
    assert annotated(job.scan(base="origin/topic")) == ["loop.go"]
    assert annotated(job.scan(base="origin/topic", scope="all", args="'old.py'")) == ["old.py"]
    assert [job.scan(fail_on=level).status for level in ("note", "error", "never")] == [1, 0, 0]
    for name, value in {"fail_on": "x", "scope": "x", "args": "'", "base": "x\n::y::"}.items():
        result = job.scan(**{"fail_on": "never", name: value})
        assert result.status == 2
        assert re.fullmatch(r"::error title=vglint::.*\n", result.out)


def test_history_that_cannot_be_fetched_names_the_fix(job):
    job.push("topic", "root").workspace.git("remote", "remove", "origin")
    result = job.scan()
    assert (result.status, "fetch-depth: 0" in result.out) == (2, True)


def test_dependabot_pushes_are_not_uploaded(job):
    job.push("topic", "root").export(GITHUB_ACTOR="dependabot[bot]")
    assert annotated(job.scan(upload_sarif="true")) == ["rows.ts"]
    assert job.outputs["upload"] == "false"


@pytest.mark.parametrize("event", ["merge_group", "push"])
def test_a_merge_queue_is_judged_against_its_target_and_not_uploaded(job, event):
    queue = "gh-readonly-queue/release/1/pr-7-abc"
    job.origin.git("branch", "release/1", "topic")
    job.origin.git("branch", queue, "merge")
    if event == "push":
        job.push(queue, NOTHING)
    else:
        job.start(queue, event, {event: {"base_sha": job.ids["topic"]}})
    result = job.scan(upload_sarif="true")
    assert (annotated(result), job.outputs["upload"]) == (["loop.go"], "false")
    assert "nothing is uploaded: a merge queue's" in result.out


@pytest.mark.parametrize(("most", "is_told"), [(2, True), (3, False)])
def test_the_user_hears_of_what_code_scanning_will_drop(job, monkeypatch, most, is_told):
    monkeypatch.setattr("vglint.report.sarif.MOST_SHOWN", most)
    job.origin.git("branch", "fix/gh-readonly-queue/main/refs", "merge")
    result = job.push("fix/gh-readonly-queue/main/refs", NOTHING).scan(
        scope="all", upload_sarif="true"
    )
    assert ("will leave out 1 finding" in result.out, job.outputs["upload"]) == (is_told, "true")


def test_summary_keeps_file_names_as_text(job):
    job.start("main", "schedule", {}).workspace.write({"<img src=x>\n\n# [a](b).ts": ANY})
    job.scan()
    summary = (job.origin.home / "summary").read_text()
    assert r"<code>&lt;img src=x&gt;\n\n# [a](b).ts:1</code>" in summary
    assert "\n\n" not in summary.rstrip()


def test_inputs_reach_the_shell_only_through_the_environment():
    assert [name for name, step in STEPS.items() if "${{" in step.get("run", "")] == []


def test_zizmor_finds_nothing():
    zizmor = next(file.locate() for file in metadata.files("zizmor") if file.stem == "zizmor")
    command = [zizmor, "--offline", "--persona=auditor", CHECKOUT / "action.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_steps_and_the_documented_workflow(repo):
    """It reads only workflows, so the steps are put in one."""
    page = (CHECKOUT / "docs/ci.md").read_text(encoding="utf-8")
    example = re.search(r"(?s)```yaml\n(.*?)```", page)[1]
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    steps = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": steps}}
    repo.write(
        {
            "action.yml": (CHECKOUT / "action.yml").read_bytes(),
            ".github/workflows/example.yml": re.sub(r"OWNER/vglint@\S+", "./", example),
            ".github/workflows/steps.yml": yaml.dump(workflow),
        }
    )
    assert repo.attempt("actionlint") == Result(0, "", "")
