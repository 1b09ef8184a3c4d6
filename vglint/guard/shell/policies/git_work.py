"""Commands that throw away work. Where git can say that there is none, they pass."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from vglint.guard.shell.policy import Objection, Policy, some_of
from vglint.guard.shell.saved_work import SavedWork
from vglint.guard.shell.site import Site, is_litter
from vglint.secrets.files import holds_credentials
from vglint.shell.command import Command, Word
from vglint.shell.git_call import GitCall, git_call
from vglint.shell.globs import as_pattern
from vglint.shell.write import How
from vglint.snapshot.git import GitError, run_git
from vglint.snapshot.status import Entry, uncommitted

DISCARD = Policy(
    "discard-work",
    "would discard uncommitted work in {}",
    "run `git stash -u`, or `vglint discard --plan`, which saves a copy first",
)
STASH = Policy(
    "drop-stash",
    "would delete {}",
    "leave it in place, or turn it into a branch with `git stash branch NAME`",
)
BRANCH = Policy(
    "delete-branch",
    "would delete the branch {}, whose commits may be on no other",
    "use `git branch -d`, which refuses to lose commits",
)
REWRITE = Policy(
    "erase-history",
    "would rewrite or prune history beyond recovery ({})",
    "do it in a fresh clone",
)
_HEADS = "refs/heads/"
_UNSEEN = Entry(" ", "M", "a working tree that cannot be looked at from here")


def judge(command: Command, site: Site) -> Iterator[Objection]:
    call = git_call(command)
    if lost := _lost(command, call, site):
        yield DISCARD.on(some_of(lost))
    if not call:
        return
    has, texts = call.options.has, call.options.texts
    match call.verb:
        case "stash" if texts[:1] in (["drop"], ["clear"]):
            yield STASH.on("every stash" if texts[0] == "clear" else "a stash")
        case "branch" if has("-D") or (has("-d --delete") and has("-f --force")):
            yield from (BRANCH.on(name) for name in texts if not _is_merged(name, call))
        case "update-ref" if has("-d") and texts and texts[0].startswith(_HEADS):
            if not _is_merged(name := texts[0].removeprefix(_HEADS), call):
                yield BRANCH.on(name)
        case "filter-branch" | "filter-repo" | "prune" if not has("--analyze"):
            yield REWRITE.on(call.verb)
        case "reflog" if texts[:1] in (["expire"], ["delete"]):
            yield REWRITE.on(f"reflog {texts[0]}")
        case "gc" if any(word.text in ("now", "all") for word in call.options.values("--prune")):
            yield REWRITE.on("gc --prune")


def _lost(command: Command, call: GitCall | None, site: Site) -> list[str]:
    entries = _discarded(call, site) if call else []
    if not call or call.verb == "apply":
        reverted = [one.target for one in site.writes.of(command) if one.how is How.REVERT]
        entries = _work(command.folder, reverted, _has_work) if reverted else []
    if not entries:
        return []
    # A reset to any other commit would leave the new one on no branch.
    leaves_head = call and call.verb == "reset" and call.options.texts not in ([], ["HEAD"], ["@"])
    folder = (call.command if call else command).folder
    saved = SavedWork(command, folder, site, keeps_commits=not leaves_head)
    if call and call.verb == "worktree":  # That work lies in another tree.
        return [entry.path for entry in entries]
    return [entry.path for entry in entries if not saved.holds(entry)]


def _discarded(call: GitCall, site: Site) -> list[Entry]:
    has, operands, folder = call.options.has, call.options.operands, call.command.folder
    match call.verb:
        case "reset" if has("--hard"):
            return _work(folder, (), _has_work)
        case "checkout":
            return _lost_by_checkout(call)
        case "switch" | "checkout-index" if has("-f --force --discard-changes"):
            return _work(folder, (), _has_work)
        case "read-tree" if has("--reset") and has("-u"):
            return _work(folder, (), _has_work)
        case "restore" if has("-W --worktree") or not has("-S --staged -p --patch"):
            return _work(folder, operands, _has_work if has("-S --staged") else _has_unstaged_work)
        case "rm" if has("-f --force") and not has("--cached"):
            return _work(folder, operands, _has_work)
        case "clean" if has("-f --force") or call.settings:
            return _lost_by_clean(call, site)
        case "worktree" if call.options.texts[:1] == ["remove"] and has("-f --force"):
            tree = call.command.locate(operands[-1].text)
            return _work(tree, (), _is_there) if tree is None or os.path.isdir(tree) else []
    return []


def _lost_by_checkout(call: GitCall) -> list[Entry]:
    options, folder = call.options, call.command.folder
    if options.has("-p --patch --ours --theirs"):
        return []
    start = options.dashes_at
    if start is None:
        start = 0 if options.operands and _is_path(options.operands[0], call.command) else 1
    if paths := options.operands[start:]:
        return _work(folder, paths, _has_work if start else _has_unstaged_work)
    return _work(folder, (), _has_work) if options.has("-f --force") else []


def _is_path(word: Word, command: Command) -> bool:
    """As opposed to a branch. Git is not asked, since switching branches is so common."""
    if word.source:
        return not {"--name-only", "ls-files"}.isdisjoint(word.source.texts)
    if word.text.startswith((".", ":")) or word.text.endswith("/") or "*" in word.text:
        return True
    return bool((path := command.locate(word.text)) and os.path.lexists(path))


def _lost_by_clean(call: GitCall, site: Site) -> list[Entry]:
    has, folder = call.options.has, call.command.folder
    enters_folders = has("-d") or bool(call.options.operands)

    def is_lost(entry: Entry) -> bool:
        path = Path(entry.path)
        if entry.is_ignored:
            return not entry.path.endswith("/") and holds_credentials(site.project.root / path)
        is_spared = entry.is_tracked or has("-X") or any(map(is_litter, path.parts))
        return not is_spared and (enters_folders or not entry.path.endswith("/"))

    options = ["--untracked-files=normal", *(["--ignored=matching"] if has("-x -X") else [])]
    entries = _work(folder, call.options.operands or [Word(".")], is_lost, *options)
    return [entry._replace(staged="?") if entry is _UNSEEN else entry for entry in entries]


def _work(
    folder: Path | None, paths: Sequence[Word], is_lost: Callable[[Entry], bool], *options: str
) -> list[Entry]:
    if folder is None or not os.path.isdir(folder):
        return [_UNSEEN]
    try:
        entries = uncommitted(folder, *options, pathspecs=[as_pattern(w.text) for w in paths])
    except GitError:
        return [_UNSEEN]
    return [entry for entry in entries if is_lost(entry)]


def _has_work(entry: Entry) -> bool:
    return entry.has_work


def _has_unstaged_work(entry: Entry) -> bool:
    return entry.has_unstaged_work


def _is_there(entry: Entry) -> bool:
    return entry.has_work or not entry.is_tracked


def _is_merged(branch: str, call: GitCall) -> bool:
    """Whether a ref that the command leaves alone holds all of its commits."""
    if call.command.folder is None:
        return False
    query = ("for-each-ref", "--format=%(refname:short)", f"--contains={_HEADS}{branch}")
    try:
        holders = os.fsdecode(run_git(call.command.folder, *query)).split()
    except GitError:
        return False
    return not set(holders) <= {text.removeprefix(_HEADS) for text in call.options.texts}
