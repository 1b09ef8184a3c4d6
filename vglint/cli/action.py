"""The scan step of action.yml, which runs this module. It is not one of `vglint`'s commands."""

import io
import json
import os
import shlex
import sys
import tempfile
import uuid
from collections.abc import Iterable
from contextlib import redirect_stderr
from pathlib import Path

from vglint.cli import check
from vglint.cli.main import build_parser
from vglint.cli.terminal import write
from vglint.model.errors import UsageError
from vglint.model.findings import Severity
from vglint.model.text import counted
from vglint.report import github, job_summary, sarif
from vglint.report.report import Report, Segment
from vglint.report.totals import closing_line
from vglint.vcs.github_base import base_of_event, queue_target, require_base
from vglint.vcs.repository import checkout_around


def main() -> int:
    # The runner obeys commands in raw output, and complaints name the repository's files.
    with redirect_stderr(io.StringIO()) as complaints:
        try:
            status = _scan()
        except (UsageError, OSError) as error:
            _annotate(Severity.ERROR, str(error))
            status = 2
    for line in complaints.getvalue().splitlines():
        _annotate(Severity.ERROR if status == 2 else Severity.WARNING, line)
    return status


def _scan() -> int:
    wants_upload = _choice("upload-sarif", "false", "true") == "true"
    flags = _failure_flags()
    base = None if _choice("scope", "change", "all") == "all" else _base()
    # The commit is judged, not whatever earlier steps left in the workspace.
    flags += [f"--base={base}", "--head=HEAD"] if base else []
    wanted = [name for name in ("registry", "checkers") if _choice(name, "false", "true") == "true"]
    flags += [f"--{name}" for name in wanted if base]
    try:
        flags += shlex.split(_input("args"))
    except ValueError as error:
        raise UsageError(f"input `args`: {error}") from None
    arguments = build_parser("check").parse_args(["check", *flags])
    report = check.make_report(arguments)

    log = _sarif_path()
    _save(log, sarif.render(report), "w")
    _save(Path(os.environ["GITHUB_STEP_SUMMARY"]), job_summary.render(report), "a")
    write(sys.stdout, [*github.render(report), *closing_line(report)])
    outputs = {
        "findings": len(report.entries),
        "base": base or "",
        "sarif-file": log,
        "root": report.projects[0].snapshot.root,
        "upload": "true" if wants_upload and _may_upload(report) else "false",
    }
    fence = uuid.uuid4().hex
    records = [(f"{name}<<{fence}\n{value}\n{fence}\n", "") for name, value in outputs.items()]
    _save(Path(os.environ["GITHUB_OUTPUT"]), records, "a")
    return check.conclude(report, arguments)


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _choice(name: str, *allowed: str) -> str:
    if (value := _input(name).lower()) and value not in allowed:
        raise UsageError(f"input `{name}` is `{value}`, but must be one of: {', '.join(allowed)}")
    return value


def _failure_flags() -> list[str]:
    fail_on = _choice("fail-on", *Severity, "never")
    if fail_on == "never":
        return ["--exit-zero"]
    return [f"--fail-on={fail_on}"] if fail_on else []


def _base() -> str | None:
    if (repository := checkout_around(Path.cwd())) is None:
        raise UsageError("there is no git repository here: run actions/checkout first")
    if base := _input("base"):
        return require_base(repository, base)
    name = os.environ["GITHUB_EVENT_NAME"]
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return base_of_event(repository, name, event)
    except (KeyError, TypeError, ValueError):
        raise UsageError(f"the {name} event names no base; set the input `base`") from None


def _sarif_path() -> Path:
    if named := _input("sarif-file"):
        return Path(os.environ["GITHUB_WORKSPACE"], named)
    return Path(tempfile.mkdtemp(prefix="vglint.", dir=os.environ["RUNNER_TEMP"]), "vglint.sarif")


def _may_upload(report: Report) -> bool:
    if report.crashes:
        return False  # The log is incomplete, and uploading it would close real alerts.
    if obstacle := _obstacle_to_upload():
        _annotate(Severity.NOTE, f"nothing is uploaded: {obstacle}")
        return False
    if (surplus := len(report.entries) - sarif.MOST_SHOWN) > 0:
        kept = f"code scanning keeps only the gravest {sarif.MOST_SHOWN:,} results"
        _annotate(Severity.WARNING, f"{kept}, and will leave out {counted(surplus, 'finding')}")
    return True


def _obstacle_to_upload() -> str | None:
    event = os.environ["GITHUB_EVENT_NAME"]
    # A merge queue's branch starts workflows on `push` too, so the event alone does not tell.
    if event == "merge_group" or queue_target(os.environ.get("GITHUB_REF", "")):
        return "a merge queue's branch may be deleted before the upload arrives"
    if event == "push" and os.environ.get("GITHUB_ACTOR") == "dependabot[bot]":
        return "Dependabot's pushes have a read-only token"
    return None


def _annotate(severity: Severity, text: str) -> None:
    print(github.annotation(severity, text, title="vglint"), end="")


def _save(path: Path, segments: Iterable[Segment], mode: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8") as file:
        file.writelines(text for text, _ in segments)


if __name__ == "__main__":
    sys.exit(main())
