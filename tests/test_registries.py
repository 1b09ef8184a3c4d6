"""`phantom-package` with `--registry`, against an index on loopback."""

import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.hooks import Agent, decision
from vglint.guard.user_config import user_config_path
from vglint.journal.database import journal_path
from vglint.packages import lookup

OLD, NEW = "2019-01-01T00:00:00.000Z", datetime.now(UTC).isoformat()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        page = self.server.pages.get(self.path, 404)
        time.sleep(self.server.delay)
        self.send_response(page if isinstance(page, int) else 200)
        self.send_header("Location", "http://127.0.0.1:1/elsewhere")
        self.end_headers()
        self.wfile.write(b"" if isinstance(page, int) else page.encode())

    def log_message(self, *_):
        """The tests read `asked` instead."""


@pytest.fixture
def index(repo, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    # A client that has given up breaks the pipe, which is no fault of the test.
    server.handle_error = lambda *_: None
    server.pages, server.asked, server.delay = {}, [], 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    for name in ("PIP_INDEX_URL", "npm_config_registry", "GOPROXY"):
        monkeypatch.setenv(name, server.url)
    for name in (
        "PIP_EXTRA_INDEX_URL",
        "UV_DEFAULT_INDEX",
        "UV_INDEX_URL",
        "UV_INDEX",
        "CARGO_HOME",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    cargo = (
        f'[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+{server.url}/"\n'
    )
    repo.write({repo.home / ".cargo/config.toml": cargo})
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def python_pages(name, when):
    files = [{"filename": f"{name}-1.2.0-py3-none-any.whl", "upload-time": when}]
    return {f"/{name}/": json.dumps({"files": files})}


def npm_pages(name, when):
    return {
        f"/{name}": json.dumps({"name": name, "versions": {"1.2.0": {}}, "time": {"created": when}})
    }


def go_pages(name, when):
    module = f"/example.com/!acme/{name}/@v"
    return {f"{module}/list": "v1.2.0\n", f"{module}/v1.2.0.info": json.dumps({"Time": when})}


def cargo_pages(name, when):
    return {
        f"/{name[:2]}/{name[2:4]}/{name}": json.dumps({"vers": "1.2.0", "pubtime": when}) + "\n"
    }


ECOSYSTEMS = {
    "requirements.txt": (python_pages, "%s", "{}>={}\n"),
    "package.json": (npm_pages, '{"dependencies": {\n%s"x": "file:x"}}', '"{}": "^{}",\n'),
    "go.mod": (go_pages, "module shop\n%s", "require example.com/Acme/{} v{}\n"),
    "Cargo.toml": (cargo_pages, '[package]\nname = "shop"\n[dependencies]\n%s', '{} = "{}"\n'),
}


def judged(repo, *flags):
    found = repo.findings("--base", "HEAD", "--select", "phantom-package", *flags)
    return [(one["severity"], one["message"].rpartition("Acme/")[2].lstrip("`")) for one in found]


@pytest.mark.parametrize("manifest", ECOSYSTEMS)
def test_each_protocol(repo, index, manifest):
    pages, frame, entry = ECOSYSTEMS[manifest]
    index.pages |= pages("sound", OLD) | pages("early", OLD) | pages("young", NEW)
    wanted = {"sound": "1.2.0", "absent": "1.2.0", "early": "1.9.0", "young": "1.2.0"}
    repo.commit({manifest: frame % ""})
    repo.write({manifest: frame % "".join(entry.format(*one) for one in wanted.items())})
    assert [level for level, _ in judged(repo)] == ["note"] * 4
    assert index.asked == []
    absent, early, young = judged(repo, "--registry")
    assert absent == ("error", "absent` is not in the registry")
    assert (early[0], early[1].startswith("early` has no version")) == ("error", True)
    assert young == ("warning", "young` was first published 0 days ago")


@pytest.fixture
def declared(repo, index):
    repo.commit({"requirements.txt": ""})
    repo.write({"requirements.txt": "sound==1.2.0\n"})


def test_a_good_answer_is_kept_and_html_will_do(repo, index, declared):
    assert judged(repo, "--registry") == [("error", "sound` is not in the registry")]
    index.pages["/sound/"] = '<a href="../f/sound-1.2.0.tar.gz#sha256=0">sound</a>'
    assert judged(repo, "--registry") == judged(repo, "--registry") == []
    assert len(index.asked) == 2


@pytest.mark.parametrize(("page", "cause"), [(503, "503"), (302, "elsewhere"), ("{", "malformed")])
def test_no_answer_is_a_note(repo, index, declared, page, cause):
    index.pages["/sound/"] = page
    ((level, message),) = judged(repo, "--registry")
    assert (level, cause in message) == ("note", True)


def test_the_wait_is_bounded(repo, index, declared, monkeypatch):
    monkeypatch.setattr(lookup, "SECONDS", 0.05)
    index.delay = 0.5
    assert [level for level, _ in judged(repo, "--registry")] == ["note"]


def test_only_the_user_can_switch_it_on(repo, index, declared):
    repo.write({"vglint.toml": "registry = true\n"})
    assert repo.vglint("check", "--base", "HEAD").status == 2
    repo.write({"vglint.toml": "", user_config_path(): "registry = true\n"})
    assert [level for level, _ in judged(repo)] == ["error"]


def test_a_scope_goes_to_its_own_registry_with_its_token(repo, index, monkeypatch):
    monkeypatch.setenv("ACME_LOGIN", "pass-word")
    place = f"{index.url}/acme/"
    settings = f"@acme:registry={place}\n{place[5:]}:_authToken=${{ACME_LOGIN}}\n"
    repo.commit({".npmrc": settings, "package.json": "{}"})
    repo.write({"package.json": '{"dependencies": {"@acme/cart": "1", "plain": "1"}}'})
    assert "pass-word" not in str(judged(repo, "--registry"))
    assert sorted(index.asked) == [("/acme/@acme%2Fcart", "Bearer pass-word"), ("/plain", None)]


def test_private_names_and_indexes_that_a_change_names_are_not_asked(repo, index, monkeypatch):
    monkeypatch.setenv("GOPRIVATE", "*.corp.example")
    repo.commit({"go.mod": "module shop\n", "requirements.txt": ""})
    repo.write({"go.mod": "module shop\nrequire git.corp.example/pay/api v1.0.0\n"})
    repo.write({"requirements.txt": f"--index-url {index.url}/other\nsound\n"})
    assert [level for level, _ in judged(repo, "--registry")] == ["note", "note"]
    assert index.asked == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pip install -U reqeusts==2.0", "ask"),
        ("python -m pip install reqeusts", "ask"),
        ("uv add --dev pytset", "ask"),
        ("npm i -D expresss@4", "ask"),
        ("cargo add serde_jsno", "ask"),
        ("go get github.com/siruspen/logrus@latest", "ask"),
        ("pip install requests psycopg3 -r reqeusts", None),
        ("npm i preact mysql2 && npm run expresss", None),
    ],
)
def test_the_guard_asks_before_a_slip_is_installed(repo, command, expected):
    assert decision(Agent(repo).offer(command)) == expected


def test_declaring_an_invented_package_does_not_count_as_a_fix(repo):
    repo.commit({"requirements.txt": "flask\n", "app.py": ""})
    agent = Agent(repo)
    agent.prompt()
    agent.write("app.py", "import flask_auth_magic\n")
    agent.write("requirements.txt", "flask\nflask-auth-magic\n")
    agent.finish()
    with closing(sqlite3.connect(journal_path())) as journal:
        recorded = str(journal.execute("SELECT * FROM remark").fetchall())
    assert "finding-ignored" in recorded
    assert "finding-fixed" not in recorded
