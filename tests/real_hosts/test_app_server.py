"""The proxy around the real `codex app-server`, for a client that approves all that it is asked."""

import json
import os
import subprocess
import sys

import pytest

from tests.real_hosts.clis import codex_aimed_at
from tests.real_hosts.model import Model, serving
from tests.real_hosts.steps import Edit, Shell, Write, patch_call
from tests.test_guard_edits import PROJECT, TOKEN


def take_a_turn(proxy, root):
    """Gives the approvals that reached the client."""

    def send(**message):
        print(json.dumps(message), file=proxy.stdin, flush=True)

    asked = []
    send(id=1, method="initialize", params={"clientInfo": {"name": "test", "version": "1"}})
    for message in map(json.loads, proxy.stdout):
        match message:
            case {"id": 1, "result": _}:
                send(method="initialized")
                policy = {"approvalPolicy": "untrusted", "sandbox": "workspace-write"}
                send(
                    id=2, method="thread/start", params={"cwd": root, "model": "gpt-5.5", **policy}
                )
            case {"id": 2, "result": {"thread": {"id": thread}}}:
                prompt = [{"type": "text", "text": "Do the task."}]
                send(id=3, method="turn/start", params={"threadId": thread, "input": prompt})
            case {"id": number, "method": method}:
                asked.append(method.split("/")[1])
                send(id=number, result={"decision": "accept"})
            case {"method": "turn/completed"} | {"error": _}:
                break
    return asked


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_the_proxy_declines_what_the_guard_denies_and_passes_on_the_rest(host):
    repo = host.repo
    repo.commit(PROJECT)
    rule = "--id no-marker --when tool_call --action block --contains forbidden --message No."
    assert repo.vglint("guard", "add", *rule.split()).status == 0
    steps = (
        Shell("touch forbidden"),
        Edit("cart.py", "TOTAL = net(10)", f'TOTAL = "{TOKEN}"'),
        Write("hub.py", f'TOKEN = "{TOKEN}"\n'),
        Shell("touch made"),
        Write("notes.txt", "Fine.\n"),
    )
    move = f'*** Update File: tax.py\n*** Move to: vat.py\n@@\n+KEY = "{TOKEN}"\n'
    model = Model([*(step.call("codex", repo.root) for step in steps), patch_call(move)])
    with serving(model) as url:
        flags, variables = codex_aimed_at(url)
        command, pipe = (
            [sys.executable, "-m", "vglint", "app-server", "--", *flags],
            subprocess.PIPE,
        )
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, cwd=repo.home, env=os.environ | variables
        ) as proxy:
            asked = take_a_turn(proxy, str(repo.root))
            proxy.communicate(timeout=60)
    assert (asked, proxy.returncode) == (["commandExecution", "fileChange"], 0)
    assert ["rejected" in text for text in model.heard[1:]] == [True] * 3 + [False] * 2 + [True]
    changed = repo.git("status", "--porcelain").split()[1::2]
    assert changed == ["made", "notes.txt"]
