"""`vglint claim`, against a bare remote, a loopback server and a stand-in for gh."""

import json
import os
import shutil
import socket
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import psutil
import pytest

EXIT_CODES = {"pass": 0, "fail": 1, "gap": 3}


def claim(sandbox, *arguments):
    """The verdict, then all that was said."""
    result = sandbox.vglint("claim", *arguments, "--json")
    evidence = json.loads(result.out)
    assert result.status == EXIT_CODES[evidence["verdict"]]
    said = [*evidence["facts"], *evidence["inferences"], *evidence["gaps"]]
    return f"{evidence['verdict']}: {'; '.join(said)}"


def expect(said, verdict, reason):
    assert said.startswith(verdict) and reason in said, said


@pytest.fixture
def clone(repo, monkeypatch):
    """A pushed repository. Its PATH holds only git and sleep, so no real gh can run."""
    repo.bin = repo.home / "bin"
    repo.bin.mkdir()
    for name in ("git", "sleep"):
        (repo.bin / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(repo.bin))
    repo.remote = str(repo.home / "remote")
    repo.git("init", "-q", "--bare", "--template=", "-b", "main", repo.remote)
    repo.git("remote", "add", "origin", repo.remote)
    repo.commit({"a.txt": "a\n"})
    repo.git("push", "-qu", "origin", "main")
    return repo


def test_latest(clone):
    expect(claim(clone, "latest"), "pass", "every commit of origin/main")
    clone.write({"b.txt": ""})
    expect(claim(clone, "latest"), "gap", "1 uncommitted file")
    clone.commit()
    expect(claim(clone, "latest"), "gap", "lacks 1 local commit")
    expect(claim(clone, "latest", "--branch", "side"), "gap", "origin/side does not exist")


def test_latest_asks_the_remote_and_moves_no_ref(clone):
    remote = ("--git-dir", clone.remote)
    theirs = clone.git(*remote, "commit-tree", "-p", "main", "-m", "theirs", "main^{tree}")
    clone.git(*remote, "update-ref", "refs/heads/main", theirs)
    refs = clone.git("for-each-ref")
    expect(claim(clone, "latest"), "fail", "1 commit behind")
    assert clone.git("for-each-ref") == refs
    shutil.rmtree(clone.remote)
    expect(claim(clone, "latest"), "gap", "`git ls-remote` failed")


def test_no_remote_is_guessed(clone):
    clone.git("switch", "-qc", "side")
    clone.git("remote", "add", "fork", clone.remote)
    assert "--remote: fork, origin" in clone.vglint("claim", "merged").err
    expect(claim(clone, "merged", "--remote", "fork"), "pass", "default branch of fork")
    clone.git("remote", "remove", "fork")
    clone.git("remote", "remove", "origin")
    expect(claim(clone, "merged"), "gap", "no remote")


@pytest.mark.parametrize(
    ("landing", "verdict", "reason"),
    [
        (("merge", "--no-edit", "side"), "pass", "in the history"),
        (("merge", "--squash", "side"), "pass", "squashed or rebased"),
        (("cherry-pick", "main..side"), "pass", "squashed or rebased"),
        (("cherry-pick", "side~1"), "fail", "nor the same changes"),
    ],
)
def test_merged(clone, landing, verdict, reason):
    clone.git("switch", "-qc", "side")
    clone.commit({"b.txt": "b\n"})
    clone.commit({"c.txt": "c\n"})
    clone.git("switch", "-q", "main")
    clone.commit({"d.txt": "d\n"})
    clone.git(*landing)
    clone.commit()
    clone.commit({"b.txt": "changed since\n"})
    expect(claim(clone, "merged", "side"), "fail", "neither")
    clone.git("push", "-q")
    expect(claim(clone, "merged", "side"), verdict, reason)


def stand_in_gh(clone, **changes):
    head = clone.git("rev-parse", "HEAD")
    pull = {
        "number": 7,
        "state": "OPEN",
        "isDraft": False,
        "headRefOid": head,
        "baseRefName": "main",
        "mergeable": "MERGEABLE",
        "mergeStateStatus": "CLEAN",
        "mergeCommit": {"oid": head},
        "reviewDecision": "APPROVED",
        "latestReviews": [],
        "statusCheckRollup": [{"context": "ci", "state": "SUCCESS"}],
    }
    clone.script(clone.bin / "gh", f"#!/bin/sh\necho '{json.dumps(pull | changes)}'\n")


def runs(*conclusions):
    listed = [
        {"name": "test", "conclusion": conclusion, "startedAt": f"2025-01-0{day}"}
        for day, conclusion in enumerate(conclusions, start=1)
    ]
    return {"statusCheckRollup": listed[::-1]}


def test_pr_ready(clone):
    expect(claim(clone, "pr-ready"), "gap", "cannot run `gh`")
    for changes, verdict, reason in [
        ({}, "pass", "it is approved"),
        ({"isDraft": True}, "fail", "it is a draft"),
        ({"state": "CLOSED"}, "fail", "no longer open"),
        ({"mergeable": "CONFLICTING"}, "fail", "conflicts with main"),
        ({"mergeable": "UNKNOWN"}, "gap", "try again"),
        ({"mergeStateStatus": "BEHIND"}, "fail", "catch up"),
        ({"mergeStateStatus": "BLOCKED"}, "gap", "still blocks"),
        ({"reviewDecision": "CHANGES_REQUESTED"}, "fail", "lacks the approval"),
        ({"reviewDecision": ""}, "gap", "nobody has approved"),
        ({"reviewDecision": "", "latestReviews": [{"state": "APPROVED"}]}, "pass", "approved"),
        (runs("FAILURE", "SUCCESS"), "pass", "1 of 1 check"),
        (runs("SUCCESS", "TIMED_OUT"), "fail", "did not pass: test"),
        (runs("SUCCESS", ""), "gap", "not finished: test"),
        (runs("SKIPPED"), "gap", "no check has run"),
        ({"headRefOid": "0" * 40}, "gap", "push or pull"),
        ({"number": "seven"}, "gap", "cannot read"),
    ]:
        stand_in_gh(clone, **changes)
        expect(claim(clone, "pr-ready"), verdict, reason)


def test_merged_pull_request(clone):
    for changes, verdict, reason in [
        ({}, "fail", "has not been merged"),
        ({"state": "MERGED"}, "pass", "history of origin/main"),
        ({"state": "MERGED", "mergeCommit": {"oid": "1" * 40}}, "fail", "lacks the merge"),
    ]:
        stand_in_gh(clone, **changes)
        expect(claim(clone, "merged", "--pr", "7"), verdict, reason)


def test_a_command_that_hangs_is_a_gap_and_is_ended(clone):
    clone.script(clone.bin / "gh", "#!/bin/sh\nsleep 60\n")
    before = psutil.Process().children(recursive=True)
    expect(claim(clone, "pr-ready", "--timeout", "0.1"), "gap", "did not answer within 0.1 s")
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_a_command_s_complaint_is_shown_without_credentials(clone):
    token = "ghp_" + "Zq7Lm2Xw9Rt4" * 3
    complaint = f"{token} is refused at https://opaque@git.example/shop?sig=opaque"
    clone.script(clone.bin / "gh", f"#!/bin/sh\necho '{complaint}' >&2\nexit 1\n")
    said = claim(clone, "pr-ready")
    assert said.endswith("[REDACTED] is refused at https://git.example/shop")


def test_running_process(folder):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        pid = ("running", "--pid", str(child.pid))
        expect(claim(folder, *pid), "pass", "it is running")
        expect(claim(folder, *pid, "--command", "cat"), "pass", "expected command")
        expect(claim(folder, *pid, "--command", "uvicorn"), "fail", "lacks the expected text")
        child.stdin.close()
        if hasattr(os, "waitid"):
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
            expect(claim(folder, *pid), "fail", "zombie")
    expect(claim(folder, *pid), "fail", "there is no process")


class _Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        status, body = self.server.page
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Page) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}/v", []
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_running_server(folder, site):
    for status, verdict in {204: "pass", 302: "pass", 401: "gap", 404: "fail", 503: "fail"}.items():
        site.page = status, ""
        expect(claim(folder, "running", "--url", site.url), verdict, f"answered {status}")
    assert {path for path, _ in site.asked} == {"/v"}


def test_silent_and_closed_ports(folder):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = ("running", "--url", f"http://127.0.0.1:{port.getsockname()[1]}")
        expect(claim(folder, *url), "fail", "nothing is listening")
        port.listen()
        expect(claim(folder, *url, "--timeout", "0.05"), "gap", "did not answer")


def test_deployed(folder, site):
    for page, expected, verdict in [
        ((200, '{"version": "v1.2.3"}'), "1.2.3", "pass"),
        ((200, "Version 1.2.3."), "1.2.3", "pass"),
        ((200, "11.2.3 1.2.30 0.1.2.3 1.2.3.4 1.2.3-rc1 1.2.3b1"), "1.2.3", "fail"),
        ((200, "built from 4be91c07d2"), "4be91c0", "pass"),
        ((500, "1.2.3"), "1.2.3", "fail"),
        ((302, "1.2.3"), "1.2.3", "gap"),
    ]:
        site.page = page
        said = claim(folder, "deployed", "--url", site.url, "--expect", expected)
        expect(said, verdict, f"answered {page[0]}")


def test_credentials_in_an_address_are_sent_but_not_shown(folder, site):
    site.page = 200, "1.0"
    url = site.url.replace("//", "//me:opaque@") + "?key=opaque"
    out = folder.vglint("claim", "deployed", "--url", url, "--expect", "1.0").out
    assert site.asked == [("/v?key=opaque", "Basic bWU6b3BhcXVl")]
    assert out.splitlines()[1:] == [
        "facts",
        f"  {site.url} answered 200",
        "  the page shows `1.0`",
        "inferences",
        "  that version is being served",
    ]


def test_published(folder, site):
    folder.write(
        {"pyproject.toml": '[project]\nname = "My_Shop"\nversion = "1.1"\n', "R": "Hi\r\n"}
    )
    info = {"name": "my-shop", "version": "1.1", "description": "Hi"}
    later = {"info": info | {"version": "2"}}
    crate = {"crate": {"name": "my_shop"}, "versions": [{"num": "1.1", "yanked": True}]}
    for document, flags, verdict, reason in [
        ({"info": info}, ["--readme", "R"], "pass", "with this README"),
        ({"info": info}, ["--readme", "pyproject.toml"], "fail", "another README"),
        (later, [], "fail", "does not list my-shop 1.1"),
        (later | {"releases": {"1.1": [{"yanked": False}]}}, ["--readme", "R"], "gap", "no README"),
        ({"info": info | {"name": "other"}}, [], "gap", "not about my-shop"),
        ({"name": "my-shop", "versions": {"1.1": {}}}, [], "pass", "1.1 is published"),
        ({"name": "my-shop", "version": "1.1", "dist": {}}, [], "pass", "1.1 is published"),
        (crate, [], "fail", "has yanked"),
        ({"Version": "v2.0.0"}, ["--version", "2.0.0"], "pass", "lists version 2.0.0"),
        (crate | {"versions": [1]}, [], "gap", "not the JSON"),
        ("<p>1.1</p>", [], "gap", "not the JSON"),
    ]:
        site.page = 200, document
        expect(claim(folder, "published", "--url", site.url, *flags), verdict, reason)


def test_a_registry_that_is_down_contradicts_nothing(folder, site):
    url = f"{site.url}/@shop/cart"
    for status, verdict in {404: "fail", 503: "gap"}.items():
        site.page = status, ""
        said = claim(folder, "published", "--url", url, "--version", "1")
        expect(said, verdict, f"{url} answered {status}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["latest"], "not a git repository"),
        (["running"], "give --pid, --url or both"),
        (["running", "--url", "me:opaque@shop"], "--url must be"),
        (["running", "--timeout", "nan"], "a number of seconds"),
        (["deployed", "--expect", "", "--url", ""], "it is empty"),
        (["merged", ""], "it is empty"),
        (["published"], "required: --url"),
    ],
)
def test_bad_usage(folder, arguments, message):
    result = folder.vglint("claim", *arguments)
    assert (result.status, message in result.err, "opaque" in result.err) == (2, True, False)
