"""The judge's checks on every host, with a stand-in for its service."""

from tests.real_hosts.steps import Shell
from tests.stand_in_judge import KEY
from tests.test_guard_edits import PROJECT
from vglint.judge.key import save_key


def test_the_judge_learns_the_request_and_can_refuse_a_call(host, judge, monkeypatch):
    # No setting moves the endpoint, so each hook's process is patched as it starts.
    patch = f"import vglint.judge.asking as asking; asking.ENDPOINT = {judge.url!r}\n"
    host.repo.write({host.repo.home / "patch/sitecustomize.py": patch})
    monkeypatch.setenv("PYTHONPATH", str(host.repo.home / "patch"))
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    save_key(KEY)
    host.repo.commit(PROJECT)
    host.install()
    judge.answers = {"data_leak": 0.95}
    [heard] = host.play(Shell("touch made"))
    assert "the judge is 95% sure" in heard
    assert not (host.repo.root / "made").exists()
    assert judge.requests[0]["state"]["request"] == "Do the task."
    assert "earlier_requests" not in judge.requests[0]["state"]
