"""Claims about a pull request, as the `gh` command reports it."""

import msgspec

from vglint.claim.branches import contains, fetch_tip, note_uncommitted
from vglint.claim.evidence import Evidence, GapError
from vglint.model.text import counted
from vglint.snapshot.git import Repository
from vglint.snapshot.revisions import commit_named, is_shallow

# Plain JSON, and no request but the one that was asked for.
_PLAIN = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GH_FORCE_TTY": "",
    "CLICOLOR_FORCE": "0",
    "DO_NOT_TRACK": "1",
}
_HARMLESS = ("SUCCESS", "NEUTRAL", "SKIPPED")
_UNFINISHED = ("", "PENDING", "EXPECTED")


class _Check(msgspec.Struct, rename="camel"):
    """A check run has a name and a conclusion; a commit status, a context and a state."""

    name: str = ""
    workflow_name: str = ""
    conclusion: str | None = None
    context: str = ""
    state: str = ""
    started_at: str | None = None

    @property
    def outcome(self) -> str:
        return self.conclusion or self.state


class _Review(msgspec.Struct):
    state: str


class _Commit(msgspec.Struct):
    oid: str


class _Pull(msgspec.Struct, rename="camel"):
    number: int
    state: str
    is_draft: bool
    head_ref_oid: str
    base_ref_name: str
    mergeable: str
    merge_state_status: str
    merge_commit: _Commit | None
    review_decision: str | None
    latest_reviews: list[_Review] | None
    status_check_rollup: list[_Check] | None


def pull_merged(
    evidence: Evidence, repository: Repository, name: str, remote: str | None, branch: str | None
) -> None:
    pull = _view(evidence, name)
    if pull.state != "MERGED":
        evidence.contradicts("it has not been merged")
        return
    if pull.merge_commit is None:
        raise GapError("gh names no merge commit")
    commit = pull.merge_commit.oid
    evidence.saw(f"its merge commit is {commit[:12]}")
    tip = fetch_tip(evidence, repository, remote, branch or pull.base_ref_name)
    if contains(repository, tip, commit):
        evidence.supports(f"the merge is in the history of {tip.name}")
    elif is_shallow(repository):
        evidence.lacks("the clone is too shallow to hold the merge; run `git fetch --unshallow`")
    else:
        evidence.contradicts(f"{tip.name} lacks the merge; if it is a fork, name another --remote")


def pull_ready(evidence: Evidence, repository: Repository, name: str | None) -> None:
    pull = _view(evidence, name)
    if pull.state != "OPEN" or pull.is_draft:
        evidence.contradicts("it is a draft" if pull.state == "OPEN" else "it is no longer open")
        return
    _weigh_checks(evidence, pull.status_check_rollup or [])
    _weigh_reviews(evidence, pull)
    _weigh_mergeability(evidence, pull)
    if name is None:
        if commit_named(repository, "HEAD") != pull.head_ref_oid:
            evidence.lacks("HEAD is not the commit that was checked and reviewed; push or pull")
        note_uncommitted(evidence, repository)


def _view(evidence: Evidence, name: str | None) -> _Pull:
    fields = ",".join(field.encode_name for field in msgspec.structs.fields(_Pull))
    command = ("gh", "pr", "view", "--json", fields, *(("--", name) if name else ()))
    try:
        pull = msgspec.json.decode(evidence.output_of(command, _PLAIN), type=_Pull)
    except msgspec.DecodeError as error:
        raise GapError(f"cannot read the answer of gh: {error}") from None
    state = f"{pull.state}, a draft" if pull.is_draft else pull.state
    evidence.saw(
        f"pull request #{pull.number} is {state}, with its head at {pull.head_ref_oid[:12]}"
    )
    return pull


def _weigh_checks(evidence: Evidence, runs: list[_Check]) -> None:
    # A check that was run again is listed twice. The run that is unfinished, or later, counts.
    runs = sorted(runs, key=lambda run: (run.outcome in _UNFINISHED, run.started_at or ""))
    checks = {(run.workflow_name, run.name or run.context): run.outcome for run in runs}
    passed = sum(outcome == "SUCCESS" for outcome in checks.values())
    evidence.saw(f"{passed} of {counted(len(checks), 'check')} succeeded")
    others = {key: outcome for key, outcome in checks.items() if outcome not in _HARMLESS}
    if failed := [name for (_, name), outcome in others.items() if outcome not in _UNFINISHED]:
        evidence.contradicts(f"checks did not pass: {', '.join(failed)}")
    elif others:
        evidence.lacks(f"checks have not finished: {', '.join(name for _, name in others)}")
    elif passed:
        evidence.supports("its checks pass")
    else:
        evidence.lacks("no check has run")


def _weigh_reviews(evidence: Evidence, pull: _Pull) -> None:
    # There is a decision only where the branch requires reviews.
    reviews = [review.state for review in pull.latest_reviews or ()]
    states = [pull.review_decision] if pull.review_decision else reviews
    evidence.saw(f"reviews: {', '.join(states) or 'none'}")
    if "CHANGES_REQUESTED" in states or "REVIEW_REQUIRED" in states:
        evidence.contradicts("it lacks the approval that it needs")
    elif "APPROVED" in states:
        evidence.supports("it is approved")
    else:
        evidence.lacks("nobody has approved it")


def _weigh_mergeability(evidence: Evidence, pull: _Pull) -> None:
    evidence.saw(f"merging: {pull.mergeable}, {pull.merge_state_status}")
    if pull.mergeable == "CONFLICTING":
        evidence.contradicts(f"it conflicts with {pull.base_ref_name}")
    elif pull.merge_state_status == "BEHIND":
        evidence.contradicts(f"it must first catch up with {pull.base_ref_name}")
    elif pull.mergeable != "MERGEABLE":
        evidence.lacks("GitHub has not yet worked out whether it merges; try again")
    elif pull.merge_state_status == "BLOCKED":
        evidence.lacks(f"a rule of {pull.base_ref_name} still blocks the merge")
    else:
        evidence.supports("it merges cleanly")
