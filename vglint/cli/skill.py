"""Check a skill's format, and judge it by recorded trials. No agent is run."""

import argparse
from pathlib import Path

import msgspec

from vglint.cli.arguments import positive
from vglint.model.errors import UsageError
from vglint.model.text import decode, printable
from vglint.skill.gate import Tally, read_trials, staleness, tally_of, verdict_on
from vglint.skill.layout import format_problems

_TRIALS = """\
A file of trials has a JSON object on each line:
  {"scenario_id": "flaky-import", "scenario_type": "target", "without_skill": "failure",
   "with_skill": "success", "scored_at": "2026-01-31", "scored_against_agent": "NAME"}
`scenario_type` is `target`, or `unrelated` for work that the skill should leave alone.
Exits 0 on `pass`, 1 on any other verdict, and 2 on bad input.
"""


class _Result(msgspec.Struct):
    verdict: str
    reasons: list[str]
    decided_by: str = "format"
    scenarios: Tally | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    validate = actions.add_parser(
        "validate",
        help="accept or reject a skill",
        description=__doc__,
        epilog=_TRIALS,
        formatter_class=parser.formatter_class,
        allow_abbrev=False,
    )
    add = validate.add_argument
    add("path", type=Path, metavar="PATH", help="a SKILL.md, or its folder")
    add("--trials", type=Path, metavar="FILE", help="without it, only the format is checked")
    add("--held-out", type=Path, metavar="FILE", help="trials of other scenarios, which decide")
    add("--agent", metavar="NAME", help="what the trials must have been scored against")
    add("--max-age-days", type=positive, default=90, metavar="N", help="of a trial (default: 90)")
    add("--justification", default="", metavar="TEXT", help="why the regressions are acceptable")
    add("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    result = _validate(arguments)
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode(result)).decode())
    else:
        print(f"{result.verdict} (by {result.decided_by})")
        lists = msgspec.structs.asdict(result.scenarios) if result.scenarios else {}
        counts = (f"{key.replace('_', ' ')}: {', '.join(ids)}" for key, ids in lists.items() if ids)
        for line in (*result.reasons, *counts):
            print(f"  {printable(line)}")
    return int(result.verdict != "pass")


def _validate(arguments: argparse.Namespace) -> _Result:
    path = arguments.path / "SKILL.md" if arguments.path.is_dir() else arguments.path
    problems = format_problems(decode(path.read_bytes()))
    trials = read_trials(arguments.trials) if arguments.trials else []
    held_out = read_trials(arguments.held_out) if arguments.held_out else []
    if seen := {one.scenario_id for one in trials} & {one.scenario_id for one in held_out}:
        raise UsageError(f"{arguments.held_out}: `{min(seen)}` is among the other trials too")
    if problems:
        return _Result("fail", problems)
    if not (deciding := held_out or trials):
        return _Result("pass", ["nothing shows yet that it helps: add --trials FILE"])
    source, tally = "held-out trials" if held_out else "trials", tally_of(deciding)
    if gaps := [*staleness(deciding, arguments.agent, arguments.max_age_days)]:
        return _Result("stale", gaps, source, tally)
    verdict, reason = verdict_on(tally, arguments.justification)
    return _Result(verdict, [reason], source, tally)
