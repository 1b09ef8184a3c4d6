"""The instructions, commands and agent prompts that `install` gives to each host."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.test_doctor import diagnosis, install, status
from tests.test_install import ALL, everything_in
from vglint.guard.verdict import SIGNATURE
from vglint.journal.database import state_folder
from vglint.kit.block import Instructions, render
from vglint.model.toml_text import load_toml

START, END = "<!-- vglint-start -->", "<!-- vglint-end -->"
COMMANDS = (
    "preflight check review cross-review build-fix learn skill-validate interview exec-plan"
    " live-truth gc stats"
)
MINE = "# Mine\n\n- Use tabs.\n"


@pytest.fixture(autouse=True)
def the_hook_answers(monkeypatch):
    """Spares `doctor` a process. Its own tests start the real one."""
    monkeypatch.setattr("vglint.install.host_health.reply_of", lambda *_: SIGNATURE)


def holders(folder):
    files = (path for path in folder.rglob("*.md") if not path.is_symlink())
    return {path.relative_to(folder).as_posix() for path in files if START in path.read_text()}


def fields(path):
    text = path.read_text()
    if path.suffix == ".toml":
        return load_toml(text)
    _, front, body = text.split("---\n", 2)
    return yaml.safe_load(front) | {"body": body}


def test_every_host_gets_the_kit_in_its_own_form_and_gives_it_back(repo):
    before = everything_in(repo.home)
    shown = repo.vglint("install", "--yes", "--with-agents", *ALL).out
    assert "Create 16 files: vglint's commands" in shown
    assert "pi loads no agents" in shown
    blocks = ".claude/CLAUDE.md .codex/AGENTS.md .gemini/GEMINI.md .pi/agent/AGENTS.md"
    assert holders(repo.home) == set(blocks.split())
    assert (repo.home / ".codex/AGENTS.md").read_text().count("\n- ") == 11

    for form, key, ending in (
        (".claude/commands/{}/{}.md", "body", "$ARGUMENTS\n"),
        (".codex/skills/{}-{}/SKILL.md", "body", ".\n"),
        (".gemini/commands/{}/{}.toml", "prompt", "{{args}}"),
        (".pi/agent/prompts/{}-{}.md", "body", "$ARGUMENTS\n"),
    ):
        commands = {n: fields(repo.home / form.format("vglint", n)) for n in COMMANDS.split()}
        assert all(c["description"] and c[key].endswith(ending) for c in commands.values())
        for alias, name in {"pf": "preflight", "ck": "check", "gc": "gc", "lrn": "learn"}.items():
            assert fields(repo.home / form.format("vg", alias))[key] == commands[name][key]
    for host, key in {
        "claude": "body",
        "codex": "developer_instructions",
        "gemini": "body",
    }.items():
        agents = {path.stem: fields(path) for path in repo.home.glob(f".{host}/agents/*")}
        assert len(agents) == 14
        assert all(a["name"] == name and a["description"] and a[key] for name, a in agents.items())
    dispatcher = agents.pop("vglint-dispatcher")["body"]
    assert [name for name in agents if name.removeprefix("vglint-") not in dispatcher] == []

    assert repo.vglint("uninstall", "--yes").status == 0
    assert everything_in(repo.home) == before


def test_choices_are_kept_until_they_are_changed(repo):
    block, planner = repo.home / ".claude/CLAUDE.md", repo.home / ".claude/agents/vglint-planner.md"
    install(repo, "claude", "--languages", "Rust, go", "--with-agents")
    install(repo, "claude")
    said = [name in block.read_text() for name in ("- Rust:", "- Go:", "- Python:")]
    assert (said, planner.exists()) == ([True, True, False], True)
    install(repo, "claude", "--languages", "all", "--without-agents")
    assert ("- Python:" in block.read_text(), planner.exists()) == (True, False)
    install(repo, "claude", "--without-kit")
    assert [path.name for path in block.parent.iterdir()] == ["settings.json"]
    assert diagnosis(repo) == (0, "")
    assert "did you mean `python`" in repo.vglint("install", "--languages", "pyton").err


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xef\xbb\xbf",
        b"one\r\ntwo",
        b"caf\xe9\n\n",
        f"```\n{START}\nx\n{END}\n```\n".encode(),
    ],
    ids=range(5),
)
def test_the_users_text_is_kept_to_the_byte(repo, content):
    path = repo.home / ".claude/CLAUDE.md"
    repo.write({path: content})
    install(repo, "claude")
    assert path.read_bytes().startswith(content)
    assert b"vglint find" in path.read_bytes()
    assert (b"\r\n" + END.encode() in path.read_bytes()) == (b"\r" in content)
    repo.vglint("uninstall", "--yes")
    assert path.read_bytes() == content


TEXTS = st.lists(st.sampled_from(["a", " ", "\n", "\r\n", "\ufeff", "```", "<!--"])).map("".join)


@given(TEXTS, TEXTS)
def test_a_block_comes_and_goes_without_a_trace(head, tail):
    old, new = (render(["pi"], [language], {}) for language in ("go", "rust"))
    text = Instructions(head).holding(old)
    assert Instructions(text).without_block() == head
    assert Instructions(text).holding(new) == Instructions(head).holding(new)
    if head.endswith("\n") and "```" not in head:
        assert Instructions(text + tail).without_block() == head + tail


@pytest.mark.parametrize(
    "content",
    [f"{START}\nmine\n", f"{END}\n{START}\n", f"{START}\n{END}\n" * 2, MINE.encode("utf-16")],
    ids=range(4),
)
def test_a_file_with_broken_markers_is_untouched(repo, content):
    repo.write({"CLAUDE.md": content})
    before = (repo.root / "CLAUDE.md").read_bytes()
    result = repo.vglint("install", "--yes", "--project", "--host", "claude")
    assert (result.status, "CLAUDE.md: it " in result.err) == (1, True)
    assert "left untouched" in diagnosis(repo)[1]
    repo.vglint("uninstall", "--yes", "--project")
    assert (repo.root / "CLAUDE.md").read_bytes() == before


@pytest.mark.parametrize(
    ("host", "files", "holder"),
    [
        ("claude", {}, "CLAUDE.md"),
        ("claude", {"AGENTS.md": MINE}, "AGENTS.md"),
        ("claude", {"AGENTS.md": MINE, ".claude/CLAUDE.md": MINE}, ".claude/CLAUDE.md"),
        ("claude", {"CLAUDE.local.md": MINE, ".claude/CLAUDE.md": MINE}, ".claude/CLAUDE.md"),
        ("claude", {"AGENTS.md": MINE, "CLAUDE.local.md": MINE}, "CLAUDE.md"),
        ("claude", {"AGENTS.md": MINE, "CLAUDE.md": "@AGENTS.md\n"}, "AGENTS.md"),
        ("codex", {"AGENTS.md": MINE, "AGENTS.override.md": MINE}, "AGENTS.override.md"),
        ("codex", {"AGENTS.md": MINE, "AGENTS.override.md": ""}, "AGENTS.md"),
        ("pi", {"CLAUDE.md": MINE}, "CLAUDE.md"),
    ],
)
def test_the_block_goes_where_it_hides_no_other_instructions(repo, host, files, holder):
    repo.write(files)
    install(repo, host, "--project")
    assert holders(repo.root) == {holder}


def test_the_block_makes_way_for_instructions_written_later(repo):
    install(repo, "claude", "--project")
    repo.write({"AGENTS.md": MINE})
    assert "CLAUDE.md" in diagnosis(repo)[1]
    install(repo, "claude", "--project")
    assert [path.name for path in repo.root.glob("*.md")] == ["AGENTS.md"]


def test_a_shared_file_keeps_one_block_until_its_last_host_goes(repo):
    repo.write({"AGENTS.md": MINE})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    install(repo, "claude", "--project", "--host", "codex")
    repo.vglint("uninstall", "--yes", "--project", "--host", "codex")
    assert (repo.root / "AGENTS.md").read_text().count(START) == 1
    repo.vglint("uninstall", "--yes", "--project", "--host", "claude")
    assert ((repo.root / "CLAUDE.md").is_symlink(), holders(repo.root)) == (True, set())


def test_hosts_may_share_a_folder_of_agents(repo):
    for name in (".claude/agents", ".gemini"):
        (repo.home / name).mkdir(parents=True)
    (repo.home / ".gemini/agents").symlink_to(repo.home / ".claude/agents")
    install(repo, "claude", "--host", "gemini", "--with-agents")
    assert len([*repo.home.glob(".claude/agents/*")]) == 14
    assert repo.vglint("uninstall", "--yes").status == 0
    assert [*repo.home.glob(".claude/agents/*")] == []


def test_it_says_when_codexs_file_takes_the_place_of_pis(repo):
    repo.write({"CLAUDE.md": MINE, ".pi/settings.json": "{}"})
    assert "Pi reads" in repo.vglint("install", "--dry-run", "--project", "--host", "codex").out


def test_a_projects_link_is_not_followed_out_of_it(repo):
    repo.write({repo.home / "notes.md": MINE})
    (repo.root / "GEMINI.md").symlink_to(repo.home / "notes.md")
    assert repo.vglint("install", "--yes", "--project", "--host", "gemini").status == 1
    assert (repo.home / "notes.md").read_text() == MINE


def test_the_users_own_instructions_are_synced_but_kept_out_of_projects(repo, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.home / ".config"))
    own, path = repo.home / ".config/vglint/instructions", repo.home / ".claude/CLAUDE.md"
    repo.write({own / "style.md": "\ufeffUse tabs.\r\n", own / "go.md": "No generics.\n"})
    install(repo, "claude", "--languages", "python")
    install(repo, "claude", "--project")
    assert path.read_text().endswith(f"\n\nUse tabs.\n\n{END}\n")
    assert "generics" not in path.read_text()
    assert "tabs" not in (repo.root / "CLAUDE.md").read_text()
    (own / "style.md").unlink()
    assert diagnosis(repo) == (1, f"{path} is altered or out of date")
    install(repo, "claude")
    assert "tabs" not in path.read_text()
    repo.write({own / "bad.md": END})
    assert "bad.md" in repo.vglint("install", "--yes", "--host", "claude").err


def test_only_our_own_files_are_replaced_or_removed(repo):
    folder = repo.home / ".claude/commands/vg"
    repo.write({folder / "ck.md": MINE})
    assert "ck.md is yours" in repo.vglint("install", "--yes", "--host", "claude").out
    ours = (folder / "pf.md").read_text()
    retired = ours.replace("vg/pf.md", "vg/old.md")
    repo.write({folder / "copy.md": ours, folder / "old.md": retired, folder / "pf.md": ours + "x"})
    (folder / "gc.md").unlink()
    said = f"{folder / 'gc.md'} is missing, and the kit differs in 2 other files"
    assert diagnosis(repo) == (1, said)
    assert "no event" in status(repo, "claude")["reason"]
    install(repo, "claude")
    assert (diagnosis(repo), (folder / "pf.md").read_text()) == ((0, ""), ours)
    copies = {path.read_text() for path in (state_folder() / "replaced").iterdir()}
    assert copies == {retired, ours + "x"}
    repo.vglint("uninstall", "--yes")
    assert {p.name: p.read_text() for p in folder.iterdir()} == {"ck.md": MINE, "copy.md": ours}


def test_what_the_user_wrote_inside_the_block_is_kept(repo):
    install(repo, "claude")
    path = repo.home / ".claude/CLAUDE.md"
    path.write_text(path.read_text().replace("\n", "\nAlways use tabs.\n", 2))
    assert "Its old text is kept in" in repo.vglint("install", "--yes", "--host", "claude").out
    (copy,) = (state_folder() / "replaced").iterdir()
    assert "Always use tabs." in copy.read_text()
