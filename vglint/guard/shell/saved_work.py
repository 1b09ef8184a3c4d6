"""The work that a command line commits or stashes before a later command could destroy it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from vglint.guard.shell.site import Site
from vglint.shell.command import Command, Joint
from vglint.shell.git_call import GitCall, git_call
from vglint.snapshot.git import GitError
from vglint.snapshot.status import Entry, uncommitted

_SAVERS = ("add", "commit", "stash")
_LEAVE_WORK_ALONE = ("fetch", "push", "status", "log", "show", "diff", "tag", "branch")
_PARTIAL = {
    "add": "-p --patch -i --interactive -e --edit -N --intent-to-add -n --pathspec-from-file",
    "commit": "-p --patch --interactive --short --porcelain --pathspec-from-file",
    "stash": "-k --keep-index -p --patch -S --staged --pathspec-from-file",
}


class SavedWork:
    """Only what must have succeeded counts, since a hook can refuse a commit."""

    def __init__(
        self, command: Command, folder: Path | None, site: Site, *, keeps_commits: bool = True
    ) -> None:
        """`folder` is where the work lies."""
        self._matches = cache(_matches)
        self._calls = [
            call
            for call in reversed([*_succeeded_before(command, site)])
            if _is_one_repository(call.command.folder, folder, site)
            and not call.options.has(_PARTIAL[call.verb])
            and (keeps_commits or call.verb != "commit")
        ]

    def holds(self, entry: Entry) -> bool:
        is_tracked = entry.is_tracked
        is_staged = is_tracked and not entry.has_unstaged_work
        for call in () if entry.is_ignored else self._calls:
            has, names = call.options.has, tuple(call.options.texts)
            names = names[names[:1] == ("push",) :] if call.verb == "stash" else names
            is_named = bool(names) and entry.path in self._matches(call.command.folder, names)
            if call.verb == "add":
                is_chosen = is_named if names else has("-A --all -u --update")
                if is_chosen and (is_tracked or not has("-u --update")):
                    is_tracked = is_staged = True
            elif call.verb == "stash":
                if (is_named or not names) and (is_tracked or has("-u --include-untracked -a")):
                    return True
            elif is_tracked and (is_named if names else is_staged or has("-a --all")):
                return True
        return False


def _succeeded_before(command: Command, site: Site) -> Iterator[GitCall]:
    """The calls that save work, latest first, with nothing since that could bring it back."""
    line = [one for one in site.before(command) if not one.captor and one.joint is not Joint.PIPE]
    for at in reversed(range(len(line))):
        earlier, call = line[at], git_call(line[at])
        is_skippable = at > 0 and line[at - 1].joint is Joint.OR
        is_excused = not earlier.onward.isdisjoint((Joint.OR, Joint.NEGATED))
        if earlier.joint is not Joint.AND or is_skippable or is_excused:
            return
        if call and call.verb in _SAVERS:
            if call.verb == "stash" and call.options.texts[:1] not in ([], ["push"]):
                return
            yield call
        elif earlier.program != "echo" and not (call and _leaves_saved_work(call)):
            return


def _leaves_saved_work(call: GitCall) -> bool:
    stays_on_head = call.verb == "reset" and call.options.texts in ([], ["HEAD"])
    return stays_on_head or call.verb in _LEAVE_WORK_ALONE


def _is_one_repository(one: Path | None, other: Path | None, site: Site) -> bool:
    return one == other or bool(one and other and site.project_of(one) == site.project_of(other))


def _matches(folder: Path | None, pathspecs: tuple[str, ...]) -> set[str]:
    """Both ways, since an untracked folder may be listed as one entry or as its files."""
    with suppress(GitError):
        if folder:
            listings = ("--untracked-files=all", "--untracked-files=normal")
            entries = (e for how in listings for e in uncommitted(folder, how, pathspecs=pathspecs))
            return {entry.path for entry in entries}
    return set()
