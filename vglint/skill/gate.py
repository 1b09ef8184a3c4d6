"""Whether recorded trials, with and without a skill, show that it repairs more than it breaks."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec

from vglint.model.errors import UsageError
from vglint.model.text import counted, decode

_LEAST_CONTROLS = 2
_Outcome = Literal["success", "failure"]


class Trial(msgspec.Struct, frozen=True):
    scenario_id: str
    without_skill: _Outcome
    with_skill: _Outcome
    scenario_type: Literal["target", "unrelated"] = "target"
    scored_at: date | None = None
    scored_against_agent: str | None = None


class Tally(msgspec.Struct):
    """The ids of the scenarios."""

    repairs: list[str] = []
    regressions: list[str] = []
    unrelated_regressions: list[str] = []
    unrelated_unchanged: list[str] = []


def read_trials(path: Path) -> list[Trial]:
    trials: dict[str, Trial] = {}
    for row, line in enumerate(decode(path.read_bytes()).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            trial = _trial(msgspec.json.decode(line, type=dict[str, object]))
        except (msgspec.MsgspecError, RecursionError) as error:
            raise UsageError(f"{path}:{row}: {str(error).replace('$.', '')}") from None
        if trials.setdefault(trial.scenario_id, trial) is not trial:
            raise UsageError(f"{path}:{row}: the scenario `{trial.scenario_id}` is there twice")
    if not trials:
        raise UsageError(f"{path}: it has no trials")
    return [*trials.values()]


def _trial(record: dict[str, object]) -> Trial:
    """VibeGuard's records may wrap an outcome in an object, and give a time with the date."""
    for key in ("without_skill", "with_skill"):
        if isinstance(wrapped := record.get(key), dict):
            record[key] = wrapped.get("outcome")
    if isinstance(when := record.get("scored_at"), str):
        record["scored_at"] = when[: len("2000-01-01")]
    return msgspec.convert(record, Trial)


def staleness(trials: Sequence[Trial], agent: str | None, most_days: int) -> Iterator[str]:
    for trial in trials:
        name = f"`{trial.scenario_id}`"
        if trial.scored_at is None:
            yield f"{name} has no `scored_at`"
        elif (age := (date.today() - trial.scored_at).days) > most_days:
            yield f"{name} is {age} days old, and the most allowed is {most_days}"
        elif age < -1:  # It may be tomorrow already where it was scored.
            yield f"{name} is dated in the future"
        if not trial.scored_against_agent:
            yield f"{name} has no `scored_against_agent`"
        elif agent and trial.scored_against_agent != agent:
            yield f"{name} was scored against {trial.scored_against_agent}, not {agent}"


def tally_of(trials: Sequence[Trial]) -> Tally:
    tally = Tally()
    for trial in trials:
        is_unrelated = trial.scenario_type == "unrelated"
        if trial.with_skill == trial.without_skill:
            tally.unrelated_unchanged += [trial.scenario_id] if is_unrelated else []
        elif trial.with_skill == "success":
            tally.repairs.append(trial.scenario_id)
        else:
            tally.regressions.append(trial.scenario_id)
            tally.unrelated_regressions += [trial.scenario_id] if is_unrelated else []
    return tally


def verdict_on(tally: Tally, justification: str) -> tuple[str, str]:
    """The verdict, and its reason."""
    repairs, regressions = len(tally.repairs), len(tally.regressions)
    score = f"{counted(repairs, 'repair')} against {counted(regressions, 'regression')}"
    if repairs <= regressions:
        return "fail", f"{score}: it must repair more than it breaks"
    if len(tally.unrelated_unchanged) < _LEAST_CONTROLS:
        return "fail", f"it needs {_LEAST_CONTROLS} unrelated scenarios that it leaves unchanged"
    if tally.unrelated_regressions:
        return "advisory", "it breaks unrelated work: narrow when it activates"
    if regressions and not justification.strip():
        return "needs_justification", f"{score}: say why that is acceptable, with --justification"
    return "pass", score
