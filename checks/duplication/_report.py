"""From a group of copies to findings."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from vglint.api import GO, PYTHON, Diagnostic, Kind, Related, SourceFile
from vglint.languages.python.roles import top_package
from vglint.model.paths import join

from ._canonical_copy import best_first, closes_a_cycle
from ._lineage import Novelty, identity, novelty
from ._member import Entry, Member
from ._search import Search
from ._variants import may_use

E = TypeVar("E", bound=Entry)

_MOST_RELATED = 10


def copies(
    search: Search[E], member: Member[E], say: Callable[[Member[E], Member[E]], str]
) -> Iterator[Diagnostic]:
    """A finding if the member has copies, unless it is the one to keep."""
    if not (twins := search.twins(member)):
        return
    in_change = member.file.index.in_change
    group = best_first([member, *twins])
    if member.file.is_edited:
        if not _is_latecomer(search, member, group):
            return
    elif group[0] is member and not in_change:
        return
    group.remove(member)
    yield Diagnostic(
        member.definition.span,
        say(member, group[0]),
        _advice(member, group[0]),
        related=tuple(
            Related(other.definition.span, f"`{other.name}` is defined here", other.file.path)
            for other in group[:_MOST_RELATED]
        ),
        key=identity(member, search),
        cluster=_cluster(search, member) if in_change else "",
    )


def _is_latecomer(search: Search[E], member: Member[E], group: list[Member[E]]) -> bool:
    """Whether the change did as much to it as to any. Of a wholly new group, the best stays."""
    novelties = {one: novelty(one, search) for one in group}
    if min(novelties.values()) is Novelty.NEW:
        return member is not group[0]
    return novelties[member] is max(novelties.values())


def _cluster(search: Search[E], member: Member[E]) -> str:
    """A near copy's near copy need not be one, so the group is all that likeness connects."""
    if _cluster not in member.memo:
        reached, seen = [member], {member}
        for one in reached:
            reached += (twin for twin in search.twins(one) if twin not in seen)
            seen.update(search.twins(one))
        name = min(one.place for one in reached)
        for one in reached:
            one.memo.setdefault(_cluster, name)
    return str(member.memo[_cluster])


def _advice(copy: Member[Any], kept: Member[Any]) -> str:
    target = f"`{_import_name(kept, copy.file)}` ({kept.place})"
    definition = kept.definition
    if definition.kind is Kind.METHOD and definition.parent != copy.definition.parent:
        return f"move the body of {target} into a function that both call"
    if not may_use(copy, kept) or closes_a_cycle(copy.file, kept.file):
        return f"move {target} to where both can import it"
    is_near = copy.file is kept.file or (
        copy.file.language == GO and copy.file.folder == kept.file.folder
    )
    if definition.exported or is_near or definition.kind is Kind.METHOD:
        return f"use {target}"
    return f"use {target}, and export it from there"


def _import_name(member: Member[Any], user: SourceFile) -> str:
    file, name = member.file, member.definition.qualified_name
    if file.language == GO and file.folder not in (user.folder, ""):
        return f"{file.folder.rpartition('/')[2]}.{name}"
    if file.language == PYTHON and file is not user:
        package = top_package(file.index, file.folder)
        root = (file.folder if package is None else package.rpartition("/")[0]) + "/"
        module = join(file.folder, file.name.rpartition(".")[0]).removeprefix(root)
        return f"{module.removesuffix('/__init__').replace('/', '.')}.{name}"
    return name
