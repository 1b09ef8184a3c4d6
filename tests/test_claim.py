"""`vglint claim`, against a bare remote, a loopback server and a stand-in for gh."""

import gzip
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from threading import Thread

import psutil
import pytest

from vglint.cli.main import COMMANDS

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
    """Answers with the server's `page`: a status and a body, or None and raw chunks."""

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        status, body = self.server.page
        if not status:
            self.wfile.writelines(body)
            return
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
        ({"Version": "v2.0.0"}, ["--version", "2.0.0"], "pass", "lists version v2.0.0"),
        (crate | {"versions": [1]}, [], "gap", "not the JSON"),
        ("<p>1.1</p>", [], "gap", "not the JSON"),
    ]:
        site.page = 200, document
        expect(claim(folder, "published", "--url", site.url, *flags), verdict, reason)


OK = b"HTTP/1.1 200 OK\r\n"
PACKED = OK + b"Content-Encoding: gzip\r\n\r\n"


@pytest.mark.parametrize(
    ("chunks", "verdict", "reason"),
    [
        ([PACKED, gzip.compress(b"1.2.3")], "pass", "shows `1.2.3`"),
        ([PACKED, gzip.compress(b"1.2.3".ljust(2**21))], "gap", "over 1 MB"),
        (chain([OK, b"\r\n"], repeat(b"1.2.3 " * 9999)), "gap", "over 1 MB"),
        ([OK, b"Content-Length: 6\r\n\r\n1.2.3"], "gap", "no answer"),
        ([b"opaque\r\n\r\n"], "gap", "no answer"),
    ],
    ids=["packed", "large once unpacked", "endless", "cut short", "not HTTP"],
)
def test_odd_answers(folder, site, monkeypatch, chunks, verdict, reason):
    monkeypatch.setattr("vglint.claim.web._MOST_BYTES", 2**20)
    site.page = None, chunks
    said = claim(folder, "deployed", "--url", site.url, "--expect", "1.2.3")
    expect(said, verdict, reason)
    assert "opaque" not in said


def test_the_time_limit_is_for_the_whole_answer(folder, site):
    site.page = None, chain([OK, b"\r\n"], (time.sleep(0.01) or b"." for _ in range(100)))
    said = claim(folder, "deployed", "--url", site.url, "--expect", "1", "--timeout", "0.2")
    expect(said, "gap", "did not answer")


def test_no_proxy_or_stored_login_is_used(folder, site, monkeypatch):
    (folder.home / ".netrc").write_text("default login me password opaque\n")
    for name in ("http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, site.url)
    site.page = 200, ""
    expect(claim(folder, "running", "--url", f"{site.url}/é x"), "pass", "answered 200")
    assert site.asked == [("/v/%C3%A9%20x", None)]


def pypi(version):
    return {"info": {"name": "shop", "version": "9"}, "releases": {version: [{"yanked": False}]}}


def npm(version, readme=None):
    tags = {"latest": version}
    return {"name": "shop", "dist-tags": tags, "versions": {version: {}}, "readme": readme}


def cargo(version):
    return {"crate": {"name": "shop"}, "versions": [{"num": version, "yanked": False}]}


def go(version):
    return {"Version": version}


@pytest.mark.parametrize(
    ("registry", "listed", "same", "other"),
    [
        (pypi, "1.0.0", "1.0 1 v01.0.0.0", "1.0.0.1 10 1.0rc1 1.0.post0 1!1.0 1.0+local"),
        (pypi, "1.0a1", "1.0.0-alpha.1 1.0A1", "1.0b1 1.0a10"),
        (pypi, "1.0.post1", "1.0-1 1.0.0.rev1", "1.0.1"),
        (pypi, "old-style", "old-style", "old"),
        (npm, "1.0.0", "1.0 v1.0.0 1.0.0+build.5", "1.0.0-0 1.0.0.0 1.0.1"),
        (npm, "1.0.0-rc.1", "v1.0.0-rc.1+x", "1.0.0-rc1 1.0.0-RC.1 1.0.0"),
        (cargo, "0.8.0+zstd.1.5", "0.8.0 0.8", "0.80.0"),
        (go, "v2.0.0+incompatible", "v2.0.0 2.0", "v2.0.0-beta"),
    ],
)
def test_versions_are_equal_as_their_registry_sees_it(folder, site, registry, listed, same, other):
    site.page = 200, registry(listed)
    published = ("published", "--url", site.url, "--version")
    for version in same.split():
        expect(claim(folder, *published, version), "pass", listed)
    for version in other.split():
        expect(claim(folder, *published, version), "fail", "does not list")


def test_a_version_that_is_listed_twice_is_taken_as_spelt(folder, site):
    versions = [{"num": "1.0.0+a", "yanked": True}, {"num": "1.0.0+b", "yanked": False}]
    site.page = 200, cargo("") | {"versions": versions}
    published = ("published", "--url", site.url, "--version")
    expect(claim(folder, *published, "1.0.0+a"), "fail", "has yanked")
    expect(claim(folder, *published, "1.0.0"), "pass", "lists shop 1.0.0+b")


def test_npm_keeps_only_the_start_of_a_readme(folder, site):
    text = "# The shop\r\n" + "é\N{ROCKET} " * 30_000
    (folder.root / "R").write_bytes(text.encode())
    by_units = text.encode("utf-16-le")[: 2**17].decode("utf-16-le", "surrogatepass")
    by_bytes = text.encode()[: 2**16].decode(errors="replace")
    start = text[: 2**16]
    for document, verdict, reason in [
        *((npm("1.0.0", cut), "pass", "first 64 KB") for cut in (start, by_units, by_bytes)),
        (npm("1.0.0", start.replace("shop", "ship")), "fail", "another README"),
        (npm("1.0.0", text[:60_000]), "fail", "another README"),
        (npm("1.0.0", "ERROR: No README data found!"), "gap", "no README"),
        ({"info": {"name": "shop", "version": "1", "description": start}}, "fail", "another"),
    ]:
        site.page = 200, document
        said = claim(folder, "published", "--url", site.url, "--version", "1.0", "--readme", "R")
        expect(said, verdict, reason)


def test_no_other_command_loads_the_http_library(folder):
    others = [name for name in COMMANDS if name != "claim"]
    program = f"""import sys, vglint.cli.main as cli
for name in {others}: cli.build_parser(name)
sys.exit("httpx2" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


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
