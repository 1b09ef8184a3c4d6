"""The reminder to verify a change, and what counts as having done so."""

import os
import time
from functools import partial
from pathlib import Path

import pytest

from tests.hooks import Agent, decision, said
from tests.test_guard_edits import PROJECT
from vglint.guard.conduct.evidence import checks_in
from vglint.shell.reader import read_script

CHANGED = {"tax.py": PROJECT["tax.py"] + "RATE = 1\n"}
EVIDENCE = """
pytest -q tests/test_tax.py
pytest -v -x -k "watch" 2>&1
cd tests && PYTHONPATH=.. python -m pytest > log.txt
.venv/bin/python -m unittest discover
python3 -m coverage run -m pytest
uv run --extra dev mypy .
poetry run ruff check .
timeout 60 npx tsc --noEmit
npm test
npm t -- --watchAll=false
npm run test:unit
npm --prefix web run type-check
pnpm --filter web build
pnpm vitest run
yarn lint
yarn workspace web test
bun test
node --test
cargo +nightly clippy --all-targets -- -D warnings
cargo nextest run
go test -v ./...
golangci-lint run
make
make -j 4 -C tests check
make clean test
just ci
./gradlew :app:test
./scripts/run_tests.sh
bash scripts/check.sh
python tests/test_tax.py
python manage.py test
ruff format . && pytest && echo done
ruff format .; pytest
pytest || exit 1
set -o pipefail; pytest | tail -5
set -euo pipefail; pytest | tee log; echo done
bash -o pipefail -c 'pytest | tail'
bash -lc 'go vet ./...'
docker compose exec web pytest
"""
NO_EVIDENCE = """
pytest || true
pytest || exit 0
pytest; echo $?
pytest && echo ok || echo failed
pytest 2>&1 | tail -5
set -o pipefail; set +o pipefail; pytest | tail
set -e; pytest && echo ok; echo done
pytest &
! pytest
true || pytest
if pytest; then echo ok; fi
out=$(pytest)
(pytest || exit 1) | cat
pytest --help
pytest --version
pytest --collect-only -q
tsc --watch
tsc -v
npx vitest watch
npm test -- --watch
npm run test:watch
npm ci
npm install jest
pip install pytest
cargo build --help
cargo test -- --list
go test -list .
make -n test
make clean
make install
just --list
ruff format .
ruff check --exit-zero .
echo pytest
cat tests/test_tax.py
test -f tax.py
python -c 'import tests'
git checkout -b test
cd /elsewhere && pytest
"""


def counts(line):
    root = Path("/project")
    runs = checks_in(line, read_script(line, root, {}).commands, root)
    return any(run.shows_status for run in runs)


def test_what_counts_as_a_check():
    assert [line for line in EVIDENCE.strip().splitlines() if not counts(line)] == []
    assert [line for line in NO_EVIDENCE.strip().splitlines() if counts(line)] == []


@pytest.fixture
def agent(repo):
    repo.commit(PROJECT)
    agent = Agent(repo, "full")
    agent.prompt()
    return agent


def during(agent, command, meanwhile):
    """The command passes, and something else happens while it runs."""
    agent.offer(command)
    time.sleep(0.02)  # The file system's clock is coarser than the guard's.
    meanwhile()
    agent.after("Bash", {"command": command}, {"stdout": ""})


def test_an_unverified_change_is_reminded_of_once_beside_the_findings(agent):
    agent.repo.write({"ship.py": "from tax import gross\n", **CHANGED})
    reply = agent.stop()
    assert decision(reply) == "block"
    assert "phantom-symbol" in reply["reason"]
    assert "`ship.py` and 1 other file changed, but no test" in reply["reason"]
    assert [agent.stop(again=True), agent.stop(), agent.prompt(), agent.stop()] == [{}] * 4


def test_a_reminder_that_gemini_feeds_back_begins_no_request(agent):
    send = partial(agent.send, host="gemini")
    send("BeforeAgent", prompt="Go.")
    agent.repo.write(CHANGED)
    send("BeforeAgent", prompt=send("AfterAgent")["reason"])
    agent.repo.write({"ship.py": "RATE = 2\n"})
    assert send("AfterAgent") == {}


def test_a_verified_change_hears_nothing_even_once_committed(agent):
    agent.write("tax.py", CHANGED["tax.py"])
    agent.ran("pytest")
    agent.write("notes.md", "# Notes\n")
    agent.write("build/scratch.py", "RATE = 2\n")
    agent.repo.commit()
    assert agent.stop() == {}


@pytest.mark.parametrize(
    ("command", "options", "why"),
    [
        ("pytest", {"fails": True}, "failed"),
        ("pytest | tail", {}, "hidden"),
        ("pytest", {"run_in_background": True}, "hidden"),
        ("pytest && rm cart.py", {}, "began before"),
    ],
)
def test_the_reminder_says_why_a_run_is_no_evidence(agent, command, options, why):
    agent.repo.write(CHANGED)
    agent.ran(command, **options)
    assert why in said(agent.stop())


@pytest.mark.parametrize(
    "change",
    [
        lambda agent: agent.write("cart.py", "TOTAL = 1\n"),
        lambda agent: agent.repo.commit({"Main.java": "class Main {}\n"}),
        lambda agent: agent.repo.write({os.fsdecode(b"caf\xe9.toml"): "rate = 1\n"}),
        lambda agent: (agent.repo.root / "jobs.py").unlink(),
    ],
)
def test_a_change_by_any_means_outdates_a_check(agent, change):
    agent.ran("pytest")
    change(agent)
    assert "began before the last change" in said(agent.stop())


@pytest.mark.parametrize(
    ("command", "is_evidence"),
    [
        ("sed -i s/a/b/ tax.py && pytest", True),
        ("ruff check --fix . && git status", True),
        ("pytest && sed -i s/a/b/ tax.py", False),
    ],
)
def test_a_line_may_change_files_before_its_check_but_not_after(agent, command, is_evidence):
    during(agent, command, lambda: agent.repo.write(CHANGED))
    assert (agent.stop() == {}) == is_evidence


@pytest.mark.parametrize("by_shell", [False, True])
def test_a_check_that_overlaps_a_change_is_no_evidence(agent, by_shell):
    def change():
        agent.repo.write(CHANGED)
        return agent.ran("./rewrite") if by_shell else agent.write("tax.py", CHANGED["tax.py"])

    during(agent, "pytest", change)
    assert "began before" in said(agent.stop())


def test_what_the_request_did_not_change_needs_no_check(agent):
    repo = agent.repo
    repo.git("switch", "-qc", "theirs")
    repo.commit(CHANGED)
    repo.git("switch", "-q", "main")
    repo.write({"draft.py": "RATE = 2\n"})
    agent.prompt()
    repo.git("merge", "-q", "theirs")
    agent.write("cart.py", "TOTAL = 1\n")
    agent.write("cart.py", PROJECT["cart.py"])
    agent.write("CLAUDE.md", "Be brief.\n")
    assert agent.stop() == {}


def test_a_change_that_was_committed_and_rebased_still_needs_a_check(agent):
    repo = agent.repo
    repo.git("switch", "-qc", "theirs")
    repo.commit({"rates.py": "RATE = 2\n"})
    repo.git("switch", "-q", "main")
    agent.prompt()
    repo.commit(CHANGED)
    repo.git("rebase", "-q", "theirs")
    assert "`tax.py` changed, but" in said(agent.stop())


def test_a_change_before_an_interruption_still_needs_a_check(agent):
    agent.write("tax.py", CHANGED["tax.py"])
    agent.prompt()
    assert "`tax.py` changed, but" in said(agent.stop())


def test_a_project_outside_git_is_watched_too(folder):
    (folder.root.parent / ".git").mkdir()
    folder.write({"requirements.txt": "", **PROJECT})
    agent = Agent(folder, "full")
    assert [agent.prompt(), agent.stop(), agent.prompt()] == [{}] * 3
    folder.write(CHANGED)
    assert "`tax.py` changed" in said(agent.stop())


@pytest.mark.parametrize(
    ("output", "has_passed"),
    [
        ("", False),
        ("tests/test_tax.py ....", False),
        ("3 passed in 0.2s\ntax.py:1:1: F401 'os' imported but unused", False),
        ("ok  \tshop/tax\t0.01s", True),
        ("12 passed, 1 xfailed in 0.2s", True),
        ("test result: ok. 3 passed; 0 failed; 0 ignored", True),
        ("Found 2 errors (2 fixed, 0 remaining).", True),
        ("✖ 2 problems (0 errors, 2 warnings)", True),
        ("\x1b[31m1 failed\x1b[0m, 3 passed in 0.2s", False),
        ("--- FAIL: TestNet (0.00s)", False),
        ("./tax.go:3:2: undefined: gross", False),
        ("error[E0425]: cannot find value", False),
        ("a.ts(1,7): error TS2322: no", False),
        ("make: *** [Makefile:2: test] Error 1", False),
        ("bash: line 1: pytest: command not found", False),
    ],
)
def test_on_codex_a_check_counts_only_if_its_output_shows_a_pass(agent, output, has_passed):
    send = partial(agent.send, host="codex")
    send("UserPromptSubmit", prompt="Go.")
    agent.repo.write(CHANGED)
    call = {"tool_name": "Bash", "tool_input": {"command": "make test"}, "tool_use_id": "call_1"}
    send("PreToolUse", **call)
    send("PostToolUse", **call, tool_response=output)
    assert (send("Stop") == {}) == has_passed


@pytest.mark.parametrize(("output", "has_passed"), [("clean\n", True), ("", False)])
def test_on_codex_a_silent_check_can_say_that_it_passed(agent, output, has_passed):
    send = partial(agent.send, host="codex")
    send("UserPromptSubmit", prompt="Go.")
    agent.repo.write(CHANGED)
    call = {"tool_name": "Bash", "tool_input": {"command": "flake8 && echo clean"}}
    send("PostToolUse", **call, tool_response=output)
    assert (send("Stop") == {}) == has_passed


def test_on_gemini_a_check_that_ran_out_of_time_is_no_evidence(agent):
    send = partial(agent.send, host="gemini")
    send("BeforeAgent", prompt="Go.")
    agent.repo.write(CHANGED)
    response = {"llmContent": "Command was automatically cancelled because it exceeded the timeout"}
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "pytest"}}
    send("AfterTool", **call, tool_response=response)
    assert decision(send("AfterAgent")) == "block"
