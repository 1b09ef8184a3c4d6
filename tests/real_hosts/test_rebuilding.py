"""The real hosts leave what tests/edit_cases.py says, and so what the guard foresees."""

from tests.edit_cases import CASES
from tests.real_hosts.model import Call
from tests.real_hosts.steps import Read
from vglint.model.text import decode


def test_each_case_ends_as_it_says(host):
    cases = {f"{name}.txt": case for name, case in CASES[host.name].items()}
    host.repo.commit({name: case.before for name, case in cases.items() if case.before is not None})
    host.install("--profile", "minimal")
    steps = []
    for name, case in cases.items():
        arguments = case.arguments_for(host.name, host.repo.root / name)
        steps += [Read(name)] if host.name == "claude" and case.before is not None else []
        steps.append(Call(case.tool, arguments["command"] if host.name == "codex" else arguments))
    host.play(*steps)
    left = {name: decode((host.repo.root / name).read_bytes()) for name in cases}
    assert left == {name: case.after for name, case in cases.items()}
