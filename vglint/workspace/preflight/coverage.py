"""The tests that reach some files, as far as imports and names tell. Nothing is run."""

from collections.abc import Collection
from enum import StrEnum

from vglint.index.index import SourceFile
from vglint.index.search import stems_of
from vglint.index.usage import Usage, distances
from vglint.model.roles import Role
from vglint.syntax.dialects import GO, PYTHON, RUST
from vglint.syntax.outline import regions
from vglint.workspace.packages import packages_of
from vglint.workspace.preflight.reuse import topic_of


class Link(StrEnum):
    """How a test reaches the code, the surest first."""

    INLINE = "inline"
    NAMED = "named after it"
    DIRECT = "uses it"
    INDIRECT = "through other files"


def tests_of(usage: Usage, files: Collection[SourceFile]) -> list[tuple[SourceFile, Link]]:
    """Those that reach it only through other files are listed if there are no others."""
    subjects = [file for file in files if Role.TEST not in file.roles]
    steps = distances(subjects, lambda file: usage.dependants.get(file, ()))
    by_topic: dict[frozenset[str], list[SourceFile]] = {}
    for file in subjects:
        by_topic.setdefault(frozenset(topic_of(file)), []).append(file)
    links = {file: Link.INLINE for file in subjects if _has_inline_tests(file)}
    for test in filter(_holds_tests, usage.files):
        namesakes = by_topic.get(frozenset(topic_of(test)), ())
        if any(_is_named_after(test, file, steps.get(test)) for file in namesakes):
            links[test] = Link.NAMED
        elif steps.get(test) == 1:
            topics = (topic_of(file) for file in usage.dependencies[test] if file in files)
            is_about_it = any(topic and topic <= topic_of(test) for topic in topics)
            links[test] = Link.NAMED if is_about_it else Link.DIRECT
        elif test in steps:
            links[test] = Link.INDIRECT
    close = {test: link for test, link in links.items() if link is not Link.INDIRECT}

    def rank(test: SourceFile) -> tuple[int, int, int, str]:
        used = (usage.dependants[file][test] for file in usage.dependencies[test] if file in files)
        return list(Link).index(links[test]), steps.get(test, 2), -sum(map(len, used)), test.path

    return [(test, links[test]) for test in sorted(close or links, key=rank)]


def _has_inline_tests(file: SourceFile) -> bool:
    return any(
        Role.TEST in region.role and region.last_row > region.first_row + 1
        for region in file.fact(regions)
    )


def _holds_tests(file: SourceFile) -> bool:
    """Helpers and set-up files have the role of tests too."""
    if Role.TEST not in file.roles:
        return False
    if file.language in (PYTHON, GO):
        return "test" in stems_of(file.name)
    text = file.index.read(file.path) or ""
    marks = ("test]", "test(") if file.language == RUST else ("test(", "it(", ".each", "describe(")
    return any(mark in text for mark in marks)


def _is_named_after(test: SourceFile, file: SourceFile, steps: int | None) -> bool:
    """Many files share a name, so the name alone counts only for the one file that has it."""
    if test.language != file.language or not topic_of(file):
        return False
    if test.folder == file.folder or steps == 1:
        return True
    index = file.index
    is_unique = len(index.named(file.name)) == 1
    return is_unique and packages_of(index, [test.path]) == packages_of(index, [file.path])
