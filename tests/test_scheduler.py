"""`install --with-scheduler`, in a throwaway home, with stand-ins for systemctl and launchctl."""

import os
import plistlib
import shlex

import pytest

from vglint.cli.main import build_parser

INSTALL = ("install", "--yes", "--with-scheduler")
# It logs the units that exist as it runs, since neither manager can do without the file.
STAND_IN = """#!/bin/sh
for unit in "$HOME"/.config/systemd/user/*gc.timer "$HOME"/Library/*/*gc.plist; do
  [ -f "$unit" ] && echo "$*" >> "{log}"
done
exit {status}
"""


@pytest.fixture(autouse=True)
def calls(folder, tmp_path, monkeypatch):
    log = tmp_path / "calls"
    log.touch()
    for program in ("systemctl", "launchctl"):
        folder.script(tmp_path / "bin" / program, STAND_IN.format(log=log, status=0))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("vglint.install.scheduler._is_macos", lambda: False)
    return lambda: log.read_text().splitlines()


def unit(folder, name):
    return folder.home / ".config/systemd/user" / name


def test_a_systemd_round_trip(folder, calls, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", f'{folder.root}/100% "mine"')
    assert "Run systemctl --user enable" in folder.vglint(*INSTALL, "--dry-run").out
    assert (calls(), unit(folder, "").exists()) == ([], False)

    assert folder.vglint(*INSTALL).status == 0
    assert folder.vglint(*INSTALL).out == "Nothing to change.\n"
    for job, command in (("gc", "gc"), ("report", "observe")):
        service = unit(folder, f"vglint-{job}.service").read_text()
        assert f'Environment="XDG_CACHE_HOME={folder.root}/100%% \\"mine\\""\n' in service
        words = shlex.split(service.partition("ExecStart=")[2])
        assert os.access(words[0], os.X_OK)
        assert build_parser(command).parse_args(words[words.index(command) :]).command == command

    folder.vglint("uninstall", "--yes", "--host", "claude")
    folder.vglint("uninstall", "--yes", "--project")
    assert unit(folder, "vglint-gc.timer").exists()
    assert folder.vglint("uninstall", "--yes").status == 0
    assert calls() == [
        f"--user {verb} --now vglint-{job}.timer"
        for verb in ("enable", "disable")
        for job in ("gc", "report")
    ]
    assert os.listdir(folder.home) == [".gitconfig"]


def test_a_launchd_job_is_reloaded_when_it_changes(folder, calls, monkeypatch):
    monkeypatch.setattr("vglint.install.scheduler._is_macos", lambda: True)
    folder.vglint(*INSTALL)
    monkeypatch.setenv("CODEX_HOME", "/a&b")
    folder.vglint(*INSTALL)
    job = plistlib.loads((folder.home / "Library/LaunchAgents/vglint-gc.plist").read_bytes())
    assert job["ProgramArguments"][-1] == "gc"
    assert job["EnvironmentVariables"] == {"CODEX_HOME": "/a&b"}
    folder.vglint("uninstall", "--yes")
    verbs = [call.split()[0] for call in calls() if "vglint-gc" in call]
    assert verbs == ["bootstrap", "bootout"] * 2
    assert os.listdir(folder.home) == [".gitconfig"]


def test_another_programs_unit_is_left_alone(folder, calls):
    folder.write({unit(folder, "vglint-gc.timer"): "[Timer]\n"})
    result = folder.vglint(*INSTALL)
    assert result.status == 1 and "did not write it" in result.err
    assert folder.vglint("uninstall", "--yes").status == 0
    assert os.listdir(unit(folder, "")) == ["vglint-gc.timer"]
    assert [call for call in calls() if "gc" in call] == []


def test_a_manager_that_fails_or_is_missing_is_reported(folder, tmp_path):
    folder.script(tmp_path / "bin/systemctl", STAND_IN.format(log=os.devnull, status=1))
    result = folder.vglint(*INSTALL)
    assert result.status == 1
    assert "`systemctl --user enable --now vglint-gc.timer` failed" in result.err
    (tmp_path / "bin/systemctl").unlink()
    assert "needs `systemctl`" in folder.vglint(*INSTALL).err
    folder.vglint("uninstall", "--yes")
    assert not unit(folder, "").exists()


def test_timers_are_not_a_projects(folder):
    assert "--project" in folder.vglint(*INSTALL, "--project", "--host", "claude").err
