"""The guard before an edit, after it, and at stop."""

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.samples import ANY, SWALLOW
from tests.txtar import expand_tokens
from vglint.journal.database import journal_path

TOKEN = expand_tokens("ghp{{join}}_{{alnum:36}}")
TEST = "from tax import net\n\n\ndef test_net():\n    assert net(100) == 80\n"
SKIPPED = "import pytest\n" + TEST.replace("def test", "@pytest.mark.skip\ndef test")
ANOTHER = "def drain(jobs):\n    try:\n        jobs.pop()\n    except Exception:\n        pass\n"
PROJECT = {
    ".gitignore": ".env\nbuild/\n",
    "tax.py": "def net(gross):\n    return gross * 4 // 5\n",
    "cart.py": "from tax import net\n\nTOTAL = net(10)\n",
    "jobs.py": SWALLOW,
    "tests/test_tax.py": TEST,
}


@pytest.fixture
def agent(repo):
    repo.commit(PROJECT)
    return Agent(repo)


def test_clean_work_hears_nothing(agent):
    replies = [
        agent.prompt(),
        *agent.write("jobs.py", "LIMIT = 3\n\n\n" + SWALLOW),
        *agent.write("shipping.py", "def postage(grams):\n    return grams // 10\n"),
        *agent.write("notes.md", "# Notes\n"),
        agent.finish(),
    ]
    assert replies == [{}] * 8


def test_a_secret_is_denied_and_never_repeated(agent):
    reply = agent.propose("hub.py", f'TOKEN = "{TOKEN}"\n')
    assert decision(reply) == "deny"
    assert TOKEN[8:] not in said(reply)
    kept = b"".join(path.read_bytes() for path in agent.repo.home.rglob("*") if path.is_file())
    assert b"hardcoded-secret" in kept
    assert TOKEN[8:].encode() not in kept


def test_an_ignored_file_may_hold_a_secret(agent):
    assert agent.write(".env", f"TOKEN={TOKEN}\n") == ({}, {})


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [("big.py", 790, 810, "deny"), ("big.py", 900, 850, None), ("tests/big.py", 790, 810, None)],
)
def test_size_limit(agent, path, before, after, expected):
    agent.repo.write({path: "x = 1\n" * before})
    assert decision(agent.propose(path, "x = 1\n" * after)) == expected


def test_only_the_project_can_tell_that_a_file_is_a_test(agent):
    agent.repo.write(
        {"Cargo.toml": "[package]\nname='a'\n", "src/lib.rs": "#[cfg(test)]\nmod cases;\n"}
    )
    assert agent.propose("src/cases.rs", "fn f() {}\n" * 900) == {}


def test_a_package_of_a_monorepo_is_judged_with_the_settings_above_it(agent):
    crate = "crates/[a] b"
    agent.repo.write(
        {
            ".gitattributes": "**/table.rs linguist-generated\n",
            "vglint.toml": "[rules.file-too-long]\nmax-lines = 10\n",
            f"{crate}/Cargo.toml": "[package]\nname='a'\n",
            f"{crate}/src/lib.rs": "#[cfg(test)]\nmod cases;\nmod table;\nmod work;\n",
        }
    )
    replies = [
        agent.propose(f"{crate}/src/{name}.rs", "fn f() {}\n" * 20)
        for name in ("cases", "table", "work")
    ]
    assert list(map(decision, replies)) == [None, None, "deny"]


def test_an_edit_to_a_missing_file_gets_near_names(agent):
    reply = agent.before("Edit", file_path="taxes.py", old_string="4", new_string="3")
    assert (decision(reply), "`tax.py`" in said(reply)) == ("deny", True)


def test_an_edit_that_does_not_match_exactly_is_left_to_the_host(agent):
    assert agent.before("Edit", file_path="tax.py", old_string="GROSS", new_string=TOKEN) == {}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("tests/test_tax.py", SKIPPED),
        ("vglint.toml", 'ignore = ["all"]\n'),
        ("pyproject.toml", '[tool.vglint]\nignore = ["all"]\n'),
        (".claude/settings.json", '{"disableAllHooks": true}'),
        (".git/hooks/pre-commit", "exit 0\n"),
        ("../home/.config/vglint/config.toml", ""),
    ],
)
def test_weakening_goes_to_the_user(agent, path, content):
    assert decision(agent.propose(path, content)) == "ask"


@pytest.mark.parametrize(
    ("path", "content"),
    [("pyproject.toml", '[project]\nname = "shop"\n'), (".claude/settings.json", '{"model": "x"}')],
)
def test_other_settings_in_shared_files_are_free(agent, path, content):
    assert agent.propose(path, content) == {}


def test_what_the_user_approved_is_not_raised_again(agent):
    agent.prompt()
    before, after = agent.write("tests/test_tax.py", SKIPPED)
    assert (decision(before), after, agent.finish()) == ("ask", {}, {})


def test_advice_is_about_that_edit_alone(agent):
    agent.repo.write({"cart.py": SWALLOW})
    before, after = agent.write("cart.py", f"import json\n\n\n{SWALLOW}\n\nX = json.parse('')\n")
    assert before == {}
    _, advice = after["hookSpecificOutput"]["additionalContext"].splitlines()
    assert advice.startswith("- did you mean `json.loads`? (cart.py:11")


def test_a_rename_in_two_edits_is_never_stopped(agent):
    agent.prompt()
    before, after = agent.write("tax.py", PROJECT["tax.py"].replace("net", "after_tax"))
    assert (before, "cart.py:1" in said(after)) == ({}, True)
    for path in ("cart.py", "tests/test_tax.py"):
        assert agent.write(
            path, PROJECT[path].replace("net(", "after_tax(").replace("t net", "t after_tax")
        ) == ({}, {})
    assert agent.finish() == {}


def test_a_removed_name_is_mentioned_once_with_all_its_users(agent):
    user = "from box import Box\n\nBox().open()\n"
    agent.repo.commit(
        {"box.py": "class Box:\n    def open(self): ...\n", "a.py": user, "b.py": user}
    )
    _, after = agent.write("box.py", "class Box:\n    def unlock(self): ...\n")
    assert said(after).count("has no `open`") == 1
    assert "(a.py:3, b.py:3: " in said(after)


def test_a_new_file_hears_of_its_like(agent):
    agent.repo.write({"text.py": "def format_price(cents):\n    return f'{cents / 100}'\n"})
    _, after = agent.write("display.py", "def price_format(amount):\n    return str(amount)\n")
    assert "`format_price` (text.py:1)" in said(after)


def test_block_mode_refuses_a_new_file_until_a_search(agent):
    agent.repo.write({"../home/.config/vglint/config.toml": 'write-mode = "block"\n'})
    assert decision(agent.propose("fees.py", "FEE = 1\n")) == "deny"
    assert agent.propose("tests/test_fees.py", "FEE = 1\n") == {}
    agent.before("Grep", pattern="fee")
    assert agent.propose("fees.py", "FEE = 1\n") == {}


def test_stop_sees_shell_edits_once_and_nothing_older(agent):
    agent.repo.write({"old.ts": ANY})
    agent.prompt()
    agent.repo.write({"new.ts": "export let cell: any;\n", "old.ts": "// rows\n" + ANY})
    reply = agent.finish()
    assert (decision(reply), "new.ts:1" in reply["reason"]) == ("block", True)
    assert "old.ts" not in reply["reason"]
    assert [agent.prompt(reply["reason"]), agent.finish(), agent.finish(again=True)] == [{}] * 3


def test_stop_sees_through_a_commit_but_discounts_a_checkout(agent):
    agent.repo.git("checkout", "-q", "-b", "theirs")
    agent.repo.commit({"theirs.ts": ANY})
    agent.repo.git("checkout", "-q", "main")
    agent.prompt()
    agent.repo.git("merge", "-q", "theirs")
    agent.repo.commit({"mine.ts": "export let cell: any;\n"})
    reason = agent.finish()["reason"]
    assert ("mine.ts" in reason, "theirs.ts" in reason) == (True, False)


def test_stop_sees_the_weakening_of_a_test_that_was_never_committed(agent):
    agent.repo.write(
        {"tests/test_new.py": TEST.replace("test_net", "test_other").replace("80", "81")}
    )
    agent.prompt()
    agent.repo.write(
        {"tests/test_new.py": TEST.replace("test_net", "test_other").replace(" == 80", "")}
    )
    assert "test-weakening" in agent.finish()["reason"]


@pytest.mark.parametrize(("target", "added"), [("later.py", ""), ("app/queue.py", "LIMIT = 3\n")])
def test_stop_follows_old_debt_in_an_uncommitted_file_that_moved(agent, target, added):
    agent.repo.write({"queue.py": ANOTHER})
    agent.prompt()
    (agent.repo.root / "queue.py").unlink()
    agent.repo.write({target: ANOTHER + added})
    assert agent.finish() == {}


def test_a_test_may_move_in_two_edits(agent):
    agent.prompt()
    agent.write("tests/test_net.py", TEST)
    assert agent.write("tests/test_tax.py", "") == ({}, {})
    assert "`test_net` was deleted" in said(agent.write("tests/test_net.py", "")[1])


def test_deleting_the_new_test_of_new_code_is_no_move(agent):
    agent.prompt()
    agent.write("levy.py", "def net(gross):\n    return gross - 1\n")
    agent.write("tests/test_levy.py", TEST.replace("tax", "levy"))
    assert "`test_net` was deleted" in said(agent.write("tests/test_levy.py", "")[1])


def test_codex_hears_nothing_older_when_it_overwrites_an_uncommitted_file(agent):
    def overwrite(text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: queue.py\n{lines}*** End Patch\n"
        agent.repo.write({"queue.py": text})
        tool = {"tool_name": "apply_patch", "tool_input": {"command": patch}}
        return agent.send("PostToolUse", host="codex", **tool)

    agent.repo.write({"queue.py": ANOTHER})
    agent.send("UserPromptSubmit", host="codex", prompt="Do the task.")
    assert overwrite("LIMIT = 3\n" + ANOTHER) == {}
    assert "phantom-symbol" in said(overwrite("from tax import gross\n" + ANOTHER))


def test_the_minimal_profile_has_no_stop_check(agent):
    agent.profile = "minimal"
    agent.prompt()
    agent.repo.write({"new.ts": ANY})
    assert agent.finish() == {}


@pytest.mark.parametrize("stray", ["notes", ".git"])
def test_outside_git(folder, stray):
    (folder.root.parent / stray).mkdir()
    folder.write({"package.json": "{}", "old.ts": ANY})
    agent = Agent(folder)
    agent.prompt()
    _, after = agent.write("new.ts", "export let cell: any;\n")
    assert "new.ts:1" in said(after)
    reason = agent.finish()["reason"]
    assert ("new.ts" in reason, "old.ts" in reason) == (True, False)


def test_if_linting_fails_the_edit_passes_and_the_user_is_told(agent):
    agent.repo.write({"vglint.toml": "selct = []\n"})
    assert list(reply := agent.propose("tax.py", "x = 1\n")) == ["systemMessage"]
    assert "selct" in reply["systemMessage"]


def test_codex_is_refused_until_the_user_allows_that_very_call(agent):
    patch = "*** Begin Patch\n*** Add File: vglint.toml\n+version = 1\n*** End Patch"
    payload = agent.payload("PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
    reply = hook(agent.repo, "codex", payload)
    assert decision(reply) == "deny"
    code = said(reply).partition("vglint guard allow ")[2][:8]
    assert agent.repo.vglint("guard", "allow", "0" * 8).status == 2
    assert agent.repo.vglint("guard", "allow", code).status == 0
    assert [decision(hook(agent.repo, "codex", payload)) for _ in range(2)] == [None, "deny"]


def test_a_damaged_journal_changes_no_verdict_and_the_user_hears_what_to_do(agent):
    journal_path().parent.mkdir(parents=True, exist_ok=True)
    journal_path().write_bytes(b"junk" * 4000)
    reply = agent.propose("keys.py", f'KEY = "{TOKEN}"\n')
    assert decision(reply) == "deny"
    assert "`vglint doctor`" in reply["systemMessage"]


def replace_in(agent, path, old, new):
    text = (agent.repo.root / path).read_text()
    agent.repo.write({path: text.replace(old, new)})
    arguments = {"file_path": str(agent.repo.root / path), "old_string": old, "new_string": new}
    return agent.after("Edit", arguments, {"originalFile": text})


@pytest.mark.parametrize("is_finished", [True, False])
def test_an_import_that_goes_before_its_uses_waits_for_the_stop(agent, is_finished):
    agent.prompt()
    assert replace_in(agent, "cart.py", "from tax import net", "import tax") == {}
    if is_finished:
        assert replace_in(agent, "cart.py", "net(10)", "tax.net(10)") == {}
    assert ("undefined-name" in said(agent.finish())) != is_finished


def test_a_name_that_the_edit_wrote_or_a_lost_definition_is_told_at_once(agent):
    agent.repo.commit({"own.py": "def rate():\n    return 2\n\n\nA = rate()\n"})
    agent.prompt()
    assert "`gross` is not" in said(replace_in(agent, "cart.py", "net(10)", "gross(10)"))
    assert "`rate` is not" in said(replace_in(agent, "own.py", "def rate", "def share"))


def test_a_missing_module_is_told_once_while_a_file_waits_for_it(agent):
    agent.repo.commit({"shop/__init__.py": "", "shop/a.py": "", "shop/b.py": ""})
    agent.prompt()

    def is_told(path, text):
        return "phantom-import" in said(agent.write(path, text))

    assert [is_told(path, "import shop.rates\n") for path in ("shop/a.py", "shop/b.py")] == [
        True,
        False,
    ]
    assert is_told("shop/b.py", "import shop.other\n")
    assert not is_told("shop/a.py", "")
    assert is_told("shop/a.py", "import shop.rates\n")
