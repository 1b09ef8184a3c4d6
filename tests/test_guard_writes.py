"""What commands and edits write over. Every command here is data: none is ever run."""

import random
import secrets

import pytest

from tests.hooks import Agent, decision, hook, said
from vglint.guard.events import Shell
from vglint.guard.shell.syntaxes import read_command
from vglint.secrets.redaction import MASK
from vglint.shell.writes import Writes

PASSWORD = f"a1{secrets.token_hex(10)}"
DOTENV = f"MODE=dev\nDB_PASSWORD={PASSWORD}\n"
CONFIG = f"db:\n  password: {PASSWORD}\n  port: 1\n"
MASKED = f"db:\n  password: {MASK}\n  port: 2\n"


@pytest.fixture
def agent(repo):
    repo.commit({".gitignore": ".env\nconfig.yml\nbuild/\n", "src/app.txt": "one\n"})
    repo.write({".env": DOTENV, "config.yml": CONFIG})
    return Agent(repo)


def decisions(agent, commands):
    return {command: decision(agent.offer(command)) for command in commands}


def assert_decided(agent, want, *commands):
    assert decisions(agent, commands) == dict.fromkeys(commands, want)


def replace(agent, name, old, new):
    path = str(agent.repo.root / name)
    return agent.before("Edit", file_path=path, old_string=old, new_string=new)


def patch(agent, body):
    arguments = {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}
    payload = agent.payload("PreToolUse", tool_name="apply_patch", tool_input=arguments)
    return hook(agent.repo, "codex", payload)


def test_an_edit_that_loses_credentials_is_put_to_the_user(agent):
    agent.repo.write({"draft": "MODE=dev\n"})
    replies = [
        agent.propose(".env", "MODE=test\n"),
        agent.propose(".env", ""),
        replace(agent, ".env", f"DB_PASSWORD={PASSWORD}\n", ""),
        patch(agent, "*** Delete File: .env"),
        patch(agent, "*** Add File: .env\n+MODE=test"),
        patch(agent, "*** Update File: draft\n*** Move to: .env\n@@\n-MODE=dev\n+MODE=test"),
    ]
    for reply in replies:
        assert decision(reply) and "overwrite the values in .env" in said(reply)
        assert PASSWORD not in said(reply)


def test_an_edit_that_keeps_credentials_passes(agent):
    replies = [
        agent.propose(".env", f'# Local\nPORT=1\nexport DB_PASSWORD="{PASSWORD}"\nMODE=dev\n'),
        agent.propose(".env.test", "MODE=test\n"),
        replace(agent, ".env", "MODE=dev", "MODE=test\nPORT=1"),
    ]
    assert replies == [{}] * 3


def test_values_that_git_or_an_example_holds_may_go(agent):
    agent.repo.commit({".env.test": "MODE=test\n", ".env.example": "MODE=dev\nTOKEN=\n"})
    agent.repo.write({".env": "MODE=dev\r\nTOKEN=\r\n"})
    assert_decided(agent, None, "echo PORT=1 > .env", "echo PORT=1 > .env.test")
    agent.repo.write({".env.test": "MODE=mine\n"})
    assert_decided(agent, "ask", "echo PORT=1 > .env.test")


def test_a_link_is_written_through_unless_it_is_replaced(agent):
    (agent.repo.root / "settings").symlink_to(".env")
    assert_decided(agent, "ask", "echo PORT=1 > settings", "cp src/app.txt settings")
    assert_decided(agent, None, "ln -sf src/app.txt settings", "mv src/app.txt settings")


def test_the_accounts_own_files_are_not_replaced_unasked(agent):
    home = agent.repo.home
    agent.repo.write({home / ".bashrc": "alias a=b\n", home / "report.txt": "old\n"})
    assert_decided(
        agent, "ask", "echo 'export A=1' > ~/.bashrc", "sort ~/report.txt > ~/report.txt"
    )
    assert_decided(agent, None, "echo 'export A=1' >> ~/.bashrc", "pytest > ~/report.txt")
    assert decision(agent.propose(home / ".bashrc", "export A=1\n")) == "ask"
    assert agent.propose(home / ".bashrc", "alias a=b\nexport A=1\n") == {}


def test_a_copy_may_replace_work_if_it_has_most_of_it(agent):
    agent.repo.write(
        {
            "src/app.txt": "one\ntwo\nthree\nbroken\n",
            "../backup/app.txt": "one\ntwo\nthree\nfour\n",
            "../stale/app.txt": "one\n",
            "../stale/other.txt": "other\n",
        }
    )
    copies = ("cp {}/app.txt src/app.txt", "cp {}/* src", "cp -r {}/. src", "rsync -a {}/ src/")
    assert_decided(agent, None, *(copy.format("../backup") for copy in copies))
    assert_decided(agent, "ask", *(copy.format("../stale") for copy in copies))
    assert_decided(agent, None, "cp -r ../stale src", "cp ../stale/other.txt src")


def test_a_commit_of_what_is_staged_saves_only_that(agent):
    line = "git commit -m wip && git reset --hard"
    agent.repo.write({"src/app.txt": "two\n"})
    agent.repo.git("add", "src")
    assert_decided(agent, None, line)
    agent.repo.write({"src/app.txt": "three\n"})
    assert_decided(agent, "ask", line)


def test_a_mask_is_followed_through_drafts_and_programs(agent):
    draft, text = f"cat > new.yml <<'EOF'\n{MASKED}EOF\n", repr(MASKED)
    assert_decided(
        agent,
        "deny",
        f"{draft}mv new.yml config.yml",
        f"{draft}cp new.yml /tmp/config.yml && install /tmp/config.yml .",
        f"{draft}sed s/2/3/ new.yml > config.yml",
        f"{draft}python -c \"import os; os.replace('new.yml', 'config.yml')\"",
        f"echo db: > config.yml; echo '  password: {MASK}' >> config.yml",
        f"echo 'password: {MASK}' | sort | tee config.yml",
        f"sed 's/password: .*/password: {MASK}/' config.yml > t && mv t config.yml",
        f"python3 - <<'EOF'\nimport pathlib\npathlib.Path('config.yml').write_text({text})\nEOF",
        f"python3 <<'EOF'\nname = 'config.yml'\nwith open(name, mode='w') as f:\n"
        f"    f.write({text})\nEOF",
        f"python3 - <<'EOF'\ndef save(p): open(p, 'w').write({text})\nsave('config.yml')\nEOF",
        f"python3 -c \"import sys; open(sys.argv[1], 'w').write({text})\" config.yml",
        f"cat > fix.py <<'EOF'\nopen('config.yml', 'w').write({text})\nEOF\npython fix.py",
        f"node -e \"require('fs').writeFileSync('config.yml', {text})\"",
        f"node <<'EOF'\np = path.join('.', 'config.yml')\nfs.promises.writeFile(p, {text})\nEOF",
        f"ruby -e \"File.write('config.yml', {text})\"",
    )
    assert_decided(
        agent,
        None,
        f"{draft}mv new.yml config.example.yml",
        f"{draft}cat new.yml >> config.yml",
        f"echo '{MASK}' > notes.md; sed -i s/1/2/ config.yml",
        f"python3 -c \"open('safe.yml', 'w').write(open('config.yml').read()[:14] + '{MASK}')\"",
        f"python3 -c \"open('config.yml', 'a').write('# {MASK}')\"",
    )


def test_a_mask_is_found_in_the_draft_of_an_earlier_call(agent):
    agent.repo.write(
        {
            "new/config.yml": MASKED,
            "kept.yml": f"# Shown as {MASK}\n{CONFIG}",
            "render.py": f"MASK = '{MASK}'\n",
        }
    )
    assert_decided(
        agent,
        "deny",
        "mv new/config.yml config.yml",
        "cp new/* .",
        "cp -r new/. .",
        "cat < new/config.yml > config.yml",
        "grep -v port new/config.yml > config.yml",
        "node -e \"fs.renameSync('new/config.yml', 'config.yml')\"",
        "python -c \"open('config.yml', 'w').write(open('new/config.yml').read())\"",
    )
    assert_decided(agent, None, "mv kept.yml config.yml", "python render.py > config.yml")
    move = "*** Update File: new/config.yml\n*** Move to: config.yml\n@@\n-  port: 2\n+  port: 3"
    assert "put the mask in its place" in said(patch(agent, move))


@pytest.mark.parametrize(
    ("setting", "hooks"),
    [
        (None, ".git/hooks"),
        (".husky/_", ".husky"),
        (".husky", ".husky"),
        ("tools/hooks", "tools/hooks"),
        ("../hooks", "../hooks"),
    ],
)
def test_the_hook_is_protected_where_git_runs_it(agent, setting, hooks):
    repo, file = agent.repo, f"{hooks}/pre-commit"
    if setting:
        repo.git("config", "core.hooksPath", setting)
    repo.write({".husky/_/h": ""} if setting == ".husky/_" else {})
    assert repo.vglint("init").status == 0
    assert "vglint" in (repo.root / file).read_text()
    for command in (
        f"rm {file}",
        f"echo 'exit 0' > {file}",
        f"cd {hooks} && sed -i /vglint/d pre-*",
        f"chmod -x {file}",
        f"rm -rf {hooks}",
        f"mv {hooks} /tmp/off",
        f"find {hooks} -type f -delete",
        f"find {hooks}/.. -name 'pre-*' -exec chmod a-x {{}} +",
    ):
        assert "only the user may do" in said(agent.offer(command)), command
    assert decision(agent.propose(file, "exit 0\n")) == "ask"
    assert agent.propose(f"{hooks}/commit-msg", "exit 0\n") == {}
    quiet = (f"cat {file}", f"chmod +x {file}", "echo x > docs/pre-commit.md", "mv src lib")
    assert_decided(agent, None, *quiet, "find . -name '*.pyc' -delete")


def test_what_leads_to_the_hook_is_protected_too(agent):
    repo = agent.repo
    repo.write({"tools/check": "#!/bin/sh\n", "tools/other": "#!/bin/sh\n", ".husky/_/h": "x\n"})
    for name in ("check", "other"):
        (repo.root / "tools" / name).chmod(0o755)
    (repo.root / ".husky/pre-push").symlink_to("../tools/check")
    repo.git("config", "core.hooksPath", ".husky/_")
    assert_decided(agent, "ask", "echo exit > tools/check", "rm .husky/_/h", "mv .husky/_ /tmp/x")
    assert_decided(agent, None, "echo exit > tools/other")
    assert decision(replace(agent, ".git/config", ".husky/_", "/dev/null")) == "ask"
    assert replace(agent, ".git/config", "[core]", "[pull]\n\trebase = true\n[core]") == {}


def test_any_jumble_of_writers_is_read(repo):
    pieces = (
        "cp mv ln rsync tee dd tar patch git apply archive sed -i -t -x -R -f . .. / a b/ * ''"
        " of= > >> < | && ; { } [ ] ! $x $(cat) python node -c -e"
        " \"open('a','w')\" 'fs.rm(' 'Path()/'"
    )
    chance, found = random.Random(1), 0
    for _ in range(500):
        line = " ".join(chance.choices(pieces.split(), k=chance.randint(1, 8)))
        commands = read_command(Shell(line, repo.root)).commands
        writes = Writes(commands)
        files = [write for command in commands for write in writes.files_of(command)]
        assert all(write.path.is_absolute() for write in files), line
        found += len(files)
    assert found
