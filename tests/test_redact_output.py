"""Masking and hiding tools' results, in each host's words; and keeping masks out of files."""

import json

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.test_hosts import recorded
from tests.test_redaction import RANDOM, TOKEN
from vglint.guard.user_config import user_config_path
from vglint.hosts.wire import HOST_NAMES
from vglint.model.limits import MAX_EVENT_BYTES
from vglint.secrets.redaction import MASK

AFTER_SHELL = {
    "claude": "PostToolUse-Bash",
    "codex": "PostToolUse-Bash",
    "gemini": "AfterTool-run_shell_command",
    "copilot": "PostToolUse-Bash",
    "cursor": "postToolUse-Shell",
    "opencode": "tool.execute.after-bash",
    "pi": "tool_result-bash",
}
SETTINGS = f'HOST = "db"\nDB_PASSWORD = "{RANDOM}"\n'
MASKED = SETTINGS.replace(RANDOM, MASK)


def printing(host, text, root):
    """The recorded event of `echo hi`, as if it had printed the text."""
    event = recorded(host, AFTER_SHELL[host], root)
    keys = {"tool_response", "content", "structuredContent", "tool_result", "result"} & set(event)
    spelt = json.dumps(text)[1:-1]
    return event | {key: json.loads(json.dumps(event[key]).replace("hi", spelt)) for key in keys}


def is_hidden(host, reply):
    if host == "claude":
        shown = reply.get("hookSpecificOutput", {}).get("updatedToolOutput", {})
        return shown.get("stdout") == "[hidden by vglint]"
    if host == "copilot":
        return "is hidden" in reply["modifiedResult"]["textResultForLlm"]
    return "is hidden" in reply.get("hide" if host in ("opencode", "pi") else "reason", "")


def test_claude_gets_the_result_in_its_own_shape(repo):
    reply = hook(repo, "claude", printing("claude", SETTINGS, repo.root))["hookSpecificOutput"]
    assert set(reply) == {"hookEventName", "updatedToolOutput", "additionalContext"}
    assert reply["updatedToolOutput"] == printing("claude", MASKED, repo.root)["tool_response"]


@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_a_block_carries_the_result_and_does_not_call_it_a_failure(repo, host):
    reply = hook(repo, host, printing(host, SETTINGS, repo.root))
    assert (set(reply), reply["decision"]) == ({"decision", "reason"}, "block")
    assert MASKED in reply["reason"]
    assert "do not run it again" in reply["reason"]


def test_pi_gets_every_part_masked(repo):
    event = printing("pi", SETTINGS, repo.root) | {"details": {"log": [{"line": TOKEN}]}}
    masked = printing("pi", MASKED, repo.root) | {"details": {"log": [{"line": MASK}]}}
    parts = ("content", "details", "structuredContent")
    assert hook(repo, "pi", event)["result"] == {key: masked[key] for key in parts}


def test_geminis_block_carries_the_advice_and_is_spared_for_its_display(repo):
    repo.commit({"tax.py": "RATE = 1\n"})
    repo.write({"new.py": (code := "from tax import gross\n")})
    event = recorded("gemini", "AfterTool-write_file", repo.root)
    event["tool_input"]["content"] = code
    event["tool_response"]["returnDisplay"]["newContent"] = TOKEN
    assert (
        "phantom-symbol" in hook(repo, "gemini", event)["hookSpecificOutput"]["additionalContext"]
    )
    event["tool_response"]["llmContent"] = [{"text": f"Wrote {TOKEN}"}]
    reason = hook(repo, "gemini", event)["reason"]
    assert "phantom-symbol" in reason
    assert reason.endswith(f"Wrote {MASK}")


@pytest.mark.parametrize("host", [name for name in HOST_NAMES if name != "cursor"])
def test_a_result_that_cannot_be_checked_is_hidden(repo, host, monkeypatch):
    event = printing(host, TOKEN, repo.root)
    whole = json.dumps(event).encode()
    unreadable = (whole[:-1], whole + b" " * MAX_EVENT_BYTES)
    replies = [hook(repo, host, payload) for payload in unreadable]
    monkeypatch.setattr("vglint.guard.secrecy.redact_json", None)
    replies.append(hook(repo, host, event))
    assert [is_hidden(host, reply) for reply in replies] == [True] * 3
    assert TOKEN not in said(replies)


def test_any_tool_of_claudes_is_hidden_in_its_own_shape(repo, monkeypatch):
    monkeypatch.setattr("vglint.guard.secrecy.redact_json", None)
    result = {"mode": "content", "numFiles": 1, "filenames": ["a.py"], "content": "a.py:1:x"}
    reply = Agent(repo).send("PostToolUse", tool_name="Grep", tool_response=result)
    hidden = result | {"filenames": [], "content": "[hidden by vglint]"}
    assert reply["hookSpecificOutput"]["updatedToolOutput"] == hidden


def test_it_is_off_in_the_minimal_profile_or_by_the_users_choice(repo):
    event = printing("codex", TOKEN, repo.root)
    payloads = (event, json.dumps(event).encode()[:-1])
    replies = [hook(repo, "codex", payload, "--profile", "minimal") for payload in payloads]
    repo.write({user_config_path(): "[checks]\nredact-output = false\n"})
    replies += [hook(repo, "codex", payload) for payload in payloads]
    assert [decision(reply) for reply in replies] == [None] * 4
    repo.write({user_config_path(): 'mode = "observe"\n'})
    assert decision(hook(repo, "codex", event)) == "block"


def test_the_user_is_told_of_a_secret_in_claudes_failing_command(repo):
    event = recorded("claude", "PostToolUseFailure-Bash", repo.root) | {"error": TOKEN}
    reply = hook(repo, "claude", event)
    assert "revoking" in reply["systemMessage"]
    assert set(reply["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}


@pytest.mark.parametrize(("latest", "is_told"), [(SETTINGS, True), (MASKED, False)])
def test_the_user_is_told_of_a_secret_that_codex_showed_to_no_hook(repo, latest, is_told):
    earlier, last = ({"type": "function_call_output", "output": one} for one in (TOKEN, latest))
    rows = [json.dumps({"payload": row}) for row in (earlier, {"type": "task_started"}, last, 7)]
    repo.write({(transcript := repo.home / "rollout.jsonl"): "\n".join([*rows, "{"])})
    event = recorded("codex", "Stop-none", repo.root) | {"transcript_path": str(transcript)}
    assert ("revoking" in hook(repo, "codex", event).get("systemMessage", "")) == is_told


def test_a_mask_is_not_written_over_a_secret(repo):
    repo.commit({"app.cfg": SETTINGS})
    agent, path = Agent(repo), str(repo.root / "app.cfg")
    refused = [
        agent.propose("app.cfg", MASKED + "PORT = 1\n"),
        agent.before("Edit", file_path=path, old_string=MASKED, new_string=MASKED + "PORT = 1\n"),
        agent.offer(f"cat > app.cfg <<'EOF'\n{MASKED}EOF"),
    ]
    assert all(decision(reply) == "deny" and "app.cfg" in said(reply) for reply in refused)
    passed = [
        agent.propose("app.cfg", 'HOST = "db"\n'),
        agent.propose("notes.md", MASKED),
        agent.before("Edit", file_path=path, old_string='"db"', new_string=f'"db"  # {MASK}'),
        agent.offer(f"echo '# {MASK}' >> app.cfg"),
        agent.offer(f"grep -F '{MASK}' app.cfg"),
    ]
    assert passed == [{}] * 5


def test_doctor_names_the_gaps_of_the_hosts_in_use(repo):
    repo.vglint("install", "--yes", "--host", "claude")
    report = repo.vglint("doctor").out
    assert ("command that fails" in report, "still running" in report) == (True, False)


def shown_after(repo, command, output):
    reply = Agent(repo).ran(command, output).get("hookSpecificOutput", {})
    return reply.get("updatedToolOutput", {}).get("stdout", output)


def test_the_values_in_the_projects_credential_files_are_masked_anywhere(repo):
    phrase, key = "correct horse battery staple", RANDOM[::-1]
    repo.write(
        {
            ".env": f"DB_PASSWORD='{phrase}'\nMODE=development\nJWT_SECRET=change-me-please-1\n",
            ".env.example": "JWT_SECRET=change-me-please-1\n",
            "apps/web/.env.local": f"export STRIPE={key} # live\n".encode("utf-16"),
            "infra/prod.tfvars": f'db_url = "postgres://app:{RANDOM}@db.acme.io/x"\n',
        }
    )
    plain = "development change-me-please-1"
    output = shown_after(repo, "make show", f"{phrase}, {key}, {RANDOM}, {plain}")
    assert output == f"{MASK}, {MASK}, {MASK}, {plain}"


def test_such_a_value_reaches_no_file_of_vglints(repo):
    repo.write({".env": f"STRIPE={RANDOM}\n"})
    assert decision(Agent(repo).offer(f"git push -f origin {RANDOM}")) == "ask"
    kept = [path.read_bytes() for path in repo.home.rglob("*") if path.is_file()]
    assert any(b"git push" in data for data in kept)
    assert not any(RANDOM.encode() in data for data in kept)


@pytest.mark.parametrize(
    "shape",
    [
        '{"Name": "prod/db", "SecretString": "§"}',
        "Key         Value\n---         -----\npassword    §",
        "| api_key | § |",
        "DSN=app:§@tcp(db:3306)/shop",
        "DATABASE_URL=postgres://app:Xk29/§@db:5432/x",
        "DB_PASSWORD=Xk29(§)",
        "DB_PASSWORD=correct horse §",
        "origin https://§§@dev.azure.com/a/b (fetch)",
        "{ password: \x1b[32m'§'\x1b[39m }",
        "\x1b[01;31m\x1b[KDB_PASS\x1b[m\x1b[KWORD=§",
        "sqlcmd -S db -U sa -P § -Q 'select 1'",
        "openssl pkcs12 -passin pass:§",
    ],
)
def test_shapes_of_output(repo, shape):
    assert RANDOM not in shown_after(repo, "make show", shape.replace("§", RANDOM))


def test_an_excerpt_shows_no_password_of_a_command(repo):
    line = f'    os.system("mysql -u root -p{RANDOM}"); print("debug", 1)\n'
    repo.write({"app.py": f"import os\n\n\ndef load():\n{line}"})
    shown = repo.vglint("check").out
    assert "mysql -u root -p***" in shown and RANDOM not in shown


def test_every_result_is_masked_but_the_agent_is_told_once(repo):
    replies = [hook(repo, "claude", printing("claude", SETTINGS, repo.root)) for _ in range(2)]
    assert [("never write" in said(one), MASK in said(one)) for one in replies] == [
        (True, True),
        (False, True),
    ]
