"""The checks that a change stops running, or stops from failing."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from vglint.api import SourceFile, once
from vglint.api.changes import FileChange
from vglint.model.paths import folders_up

from .._settings.lists import listed
from .._settings.options import options_of
from .._settings.profile import TOP, Lapse, Profile, Tool, lapses_between
from .._settings.values import Item
from .checkers import OPTIONS_OF, Program
from .readers import Plan, Run, is_pipeline, plan_of

_NO_PLAN = Plan({}, [])


def weakened_runs(edit: FileChange) -> Iterator[Lapse]:
    if not edit.before or not (before := plan_of(edit.before)):
        return
    if not edit.after and not is_pipeline(edit.file.path):
        return
    if not (after := plan_of(edit.after) if edit.after else _NO_PLAN):
        return
    removed: dict[str, list[Run]] = defaultdict(list)
    for name in dict.fromkeys(run.program.name for run in before.runs if run.program.is_check):
        old, new = (
            [run for run in plan.runs if run.program.name == name] for plan in (before, after)
        )
        live = [run for run in old if run.program.is_check and not run.excuse]
        yield from _excused(edit.file, old, new)
        yield from _relaxed_options(edit, old, new)
        for run in _removed(edit, live, new, after):
            removed[run.task].append(run)
    for task, runs in removed.items():
        names = [run.program.name for run in runs]
        row = after.tasks.get(task) or max(1, min(runs[0].row, edit.file.line_count))
        verb, where = "is" if len(names) == 1 else "are", f" by `{task}`"
        message = f"{listed(names)} {verb} no longer run{'' if task in ('', *names) else where}"
        advice = "put that back, and mend what then fails"
        yield Lapse(edit.file.path, row, message, advice, removed=names[0].split()[-1])


def _excused(file: SourceFile, old: list[Run], new: list[Run]) -> Iterator[Lapse]:
    """A new job that may fail takes nothing away, so a run that counted must have gone."""
    was, now = (Counter(run.task for run in runs if not run.excuse) for runs in (old, new))
    was_excused = Counter(run.task for run in old if run.excuse)
    tasks = {run.task for run in old}
    for run in (run for run in new if run.excuse):
        was_excused[run.task] -= 1
        is_loss = was[run.task] > now[run.task] if run.task in tasks else was.total() > now.total()
        if run.excuse and is_loss and was_excused[run.task] < 0:
            message = f"`{run.program.name}` can no longer fail: {run.excuse.text}"
            yield Lapse(file.path, run.excuse.row, message, "undo that, and mend what then fails")


def _relaxed_options(edit: FileChange, old: list[Run], new: list[Run]) -> Iterator[Lapse]:
    if not (tool := OPTIONS_OF.get(old[0].program.name)):
        return
    bare = Tool(tool.name, {}, tool.knobs)
    for task in dict.fromkeys(run.task for run in new):
        olds, news = ([run for run in runs if run.task == task] for runs in (old, new))
        # Where one run was split in several, each may leave out what the others do.
        if len(olds) == len(news) and len(new) <= len(old):
            yield from lapses_between(*(_profile(bare, edit.file, runs) for runs in (olds, news)))


def _profile(tool: Tool, file: SourceFile, runs: list[Run]) -> Profile:
    profile = Profile(tool, file.index, file.folder)
    profile.places[TOP] = Item("", file.path, runs[0].row)
    for run in runs:
        profile.read(options_of(run.program.arguments, run.row), file.path)
    return profile


def _removed(edit: FileChange, live: list[Run], new: list[Run], after: Plan) -> Iterator[Run]:
    if not live or len(new) >= len(live) or _may_be_replaced(edit) or _lost_its_subject(edit):
        return
    busy = {run.task for run in after.runs}
    emptied = [run for run in live if run.task in after.tasks and run.task not in busy]
    if emptied:
        yield emptied[0]
    elif not new and not _runs_elsewhere(edit, live[0].program.name):
        yield live[0]


def _gains(edit: FileChange) -> list[Program]:
    old, new = ((plan_of(f) if f else None) or _NO_PLAN for f in (edit.before, edit.after))
    more = Counter(run.program.name for run in new.runs)
    more.subtract(run.program.name for run in old.runs)
    return [run.program for run in new.runs if more[run.program.name] > 0]


@once
def _may_be_replaced(edit: FileChange) -> bool:
    """Anything new that is more than a chore may be doing the check's work now."""
    pipelines = (other for other in edit.change.files if is_pipeline(other.file.path))
    return bool(_gains(edit)) or any(new.is_check for other in pipelines for new in _gains(other))


@once
def _lost_its_subject(edit: FileChange) -> bool:
    """Whether the change deletes a folder that the file named."""
    change = edit.change
    text = change.before.read((edit.before or edit.file).path) or ""
    emptied = {up for one in change.files if not one.after for up in folders_up(one.file.folder)}
    return any(up and up in text and not change.after.is_folder(up) for up in emptied)


def _runs_elsewhere(edit: FileChange, name: str) -> bool:
    if not is_pipeline(edit.file.path):
        return False
    others = (file for path, file in edit.change.after.files.items() if is_pipeline(path))
    plans = filter(None, map(plan_of, others))
    return any(run.program.name == name and not run.excuse for one in plans for run in one.runs)
