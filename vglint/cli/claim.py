"""Gather fresh evidence for a claim about something that changes.

pass  the evidence supports it          exit 0
fail  the evidence contradicts it       exit 1
gap   some evidence could not be had    exit 3
"""

import argparse
import json
import math
import sys
from datetime import datetime
from pathlib import Path

from vglint.claim import branches, pulls, releases, services
from vglint.claim.evidence import Evidence, Verdict
from vglint.claim.web import parse_url
from vglint.cli.arguments import positive
from vglint.cli.terminal import write
from vglint.model.errors import UsageError
from vglint.model.text import printable
from vglint.snapshot.git import Repository
from vglint.vcs.repository import checkout_around

_EXAMPLES = """\
examples:
  vglint claim latest
  vglint claim merged --pr 42
  vglint claim running --pid 4312 --url http://localhost:8000/health
  vglint claim deployed --url https://shop.example/version --expect 2.4.0
"""
_OUTCOMES = {Verdict.PASS: (0, "green"), Verdict.FAIL: (1, "red"), Verdict.GAP: (3, "yellow")}
_MOST_SECONDS = 3600


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    claims = parser.add_subparsers(dest="claim", metavar="CLAIM", required=True)

    def add(name: str, meaning: str) -> argparse.ArgumentParser:
        claim = claims.add_parser(name, help=meaning, description=meaning, allow_abbrev=False)
        claim.add_argument("--json", action="store_true", help="print the evidence as JSON")
        claim.add_argument(
            "--timeout", type=_seconds, default=30, metavar="SECONDS", help="in all (default: 30)"
        )
        return claim

    latest = add("latest", "this checkout is the same as the remote's branch")
    merged = add("merged", "a commit or a pull request is in the remote's branch")
    for claim, usual in ((latest, "the upstream"), (merged, "the remote's default, or the base")):
        claim.add_argument(
            "--remote", type=_text, help="(default: the upstream's, or the only one)"
        )
        claim.add_argument("--branch", type=_text, help=f"the remote's branch (default: {usual})")
    work = merged.add_mutually_exclusive_group()
    work.add_argument("revision", nargs="?", type=_text, metavar="REV", help="(default: HEAD)")
    work.add_argument("--pr", type=_text, help="a pull request's number, address or branch")

    ready = add("pr-ready", "a pull request is open, mergeable, checked and approved")
    ready.add_argument("--pr", type=_text, help="its number, address or branch (default: this one)")

    running = add("running", "a process is alive, or a server answers")
    running.add_argument("--pid", type=positive)
    running.add_argument(
        "--command", dest="line", type=_text, metavar="TEXT", help="part of its command line"
    )
    running.add_argument("--url", help="an address that answers 2xx or 3xx")

    deployed = add("deployed", "a server shows a version")
    deployed.add_argument("--url", required=True, help="a page that shows the version")
    deployed.add_argument("--expect", required=True, type=_text, metavar="TEXT", help="the version")

    published = add("published", "a registry has a version of a package")
    published.add_argument("--url", required=True, help="the package's JSON in the registry")
    published.add_argument(
        "--version", type=_text, help="(default: that in this folder's manifest)"
    )
    published.add_argument("--readme", type=Path, metavar="FILE", help="compare this file too")


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"give a number of seconds, up to {_MOST_SECONDS}")
    return seconds


def _text(text: str) -> str:
    """An unset shell variable must not make a claim easier to pass."""
    if not text.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return text.strip()


def run(arguments: argparse.Namespace) -> int:
    evidence = Evidence(arguments.timeout)
    with evidence.gathering():
        _gather(evidence, arguments)
    status, colour = _OUTCOMES[evidence.verdict]
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    parts = {"facts": evidence.facts, "inferences": evidence.inferences, "gaps": evidence.gaps}
    if arguments.json:
        heading = {"claim": arguments.claim, "verdict": evidence.verdict, "checked_at": now}
        print(json.dumps(heading | parts, indent=2))
        return status
    segments = [
        (evidence.verdict.value, f"bold {colour}"),
        (f": {arguments.claim}, at {now}\n", ""),
    ]
    for title, lines in parts.items():
        segments += [(f"{title}\n", "bold")] if lines else []
        segments += [(f"  {printable(line)}\n", "") for line in lines]
    write(sys.stdout, segments)
    return status


def _gather(evidence: Evidence, asked: argparse.Namespace) -> None:
    match asked.claim:
        case "latest":
            branches.latest(evidence, _repository(), asked.remote, asked.branch)
        case "merged" if asked.pr:
            pulls.pull_merged(evidence, _repository(), asked.pr, asked.remote, asked.branch)
        case "merged":
            branches.merged(evidence, _repository(), asked.revision, asked.remote, asked.branch)
        case "pr-ready":
            pulls.pull_ready(evidence, _repository(), asked.pr)
        case "running":
            _running(evidence, asked)
        case "deployed":
            services.deployed(evidence, parse_url(asked.url), asked.expect)
        case "published":
            releases.published(evidence, parse_url(asked.url), asked.version, asked.readme)


def _running(evidence: Evidence, asked: argparse.Namespace) -> None:
    if not asked.pid and (asked.line or asked.url is None):
        raise UsageError("--command needs --pid" if asked.line else "give --pid, --url or both")
    if asked.pid:
        with evidence.gathering():
            services.process_running(evidence, asked.pid, asked.line)
    if asked.url is not None:
        services.server_running(evidence, parse_url(asked.url))


def _repository() -> Repository:
    repository = checkout_around(Path.cwd())
    if repository is None:
        raise UsageError("this is not a git repository")
    return repository
