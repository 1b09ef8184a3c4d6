"""The packages that a change asks a registry for, and what that registry says of them."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import NOT_OURS, PYTHON, RUST, TYPESCRIPT, Index, Severity, SourceFile, once
from vglint.api.changes import Change, FileChange
from vglint.languages.go.resolution.mod_file import read_mod_file
from vglint.languages.python.manifests.reading import contents_of
from vglint.languages.rust.cargo import manifest_in
from vglint.languages.toml_files import string, table
from vglint.languages.typescript.packages import package_at
from vglint.model.resolution import Dependency
from vglint.model.text import counted
from vglint.packages.names import normalised
from vglint.syntax.dialects import manifest_language

_YOUNG_DAYS = 30


class Verdict(NamedTuple):
    level: Severity | None
    """None if the package is sound."""
    fact: str = ""


def dependencies_of(file: SourceFile | None) -> list[Dependency]:
    listed = file.manifest.dependencies if file and file.manifest else ()
    return [one for one in listed if one.registry is not None and not one.source]


def newly_asked(edit: FileChange) -> list[Dependency]:
    """With a name or a version that no manifest had, less the repository's own packages."""
    language = manifest_language(edit.file.path) or ""
    if not (listed := dependencies_of(edit.after)) or (
        edit.before and not is_readable(edit.before)
    ):
        return []
    old, own = declared_in(edit.change.before, language), _built_in(edit.change.after, language)
    fresh = {(normalised(language, one.name), one.version): one for one in reversed(listed)}
    return [
        one
        for (name, version), one in fresh.items()
        if name not in own and version not in old.get(name, ())
    ]


def is_readable(file: SourceFile) -> bool:
    return bool(file.manifest and not file.manifest.problem)


@once
def declared_in(index: Index, language: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for file in _manifests(index, language):
        for one in file.manifest.dependencies if file.manifest else ():
            found.setdefault(normalised(language, one.name), set()).add(one.version)
    return found


def _manifests(index: Index, language: str) -> Iterator[SourceFile]:
    return (one for one in index.own_files if manifest_language(one.path) == language)


@once
def _built_in(index: Index, language: str) -> set[str]:
    """In Go, another module of the repository is required through `replace` or `go.work`."""
    names = []
    for file in _manifests(index, language):
        if language == PYTHON:
            names.append(contents_of(index, file.path).name)
        elif language == TYPESCRIPT:
            names.append(package_at(index, file.path).text("name"))
        elif language == RUST:
            names.append(string(table(manifest_in(index, file.folder), "package"), "name"))
        else:
            names.append(read_mod_file(index, file.path).module)
    return {normalised(language, name) for name in names}


@once
def verdicts(change: Change) -> dict[tuple[str, Dependency], Verdict]:
    """By manifest and dependency. The settings from before say where to ask, so that a change
    cannot send the user's token to a host of its own choice."""
    from vglint.packages.addresses import addresses_of
    from vglint.packages.lookup import Question, answers_to
    from vglint.packages.protocols import offers

    questions, found = {}, {}
    for edit in (one for one in change.files if one.file.is_own and not one.file.roles & NOT_OURS):
        path = edit.file.path
        for one in newly_asked(edit) if "phantom-package" in edit.file.settings.enabled else ():
            old, new = (addresses_of(side, path, one) for side in (change.before, change.after))
            if old and old == new:
                questions[path, one] = Question(manifest_language(path) or "", one, tuple(old))
            else:
                why = (
                    "this change alters which index is used"
                    if new
                    else "no index that can be asked is configured"
                )
                found[path, one] = Verdict(Severity.NOTE, why)
    answers = answers_to(questions.values())
    for key, question in questions.items():
        listing, failure = answers[question]
        if failure:
            found[key] = Verdict(Severity.NOTE, f"the registry was asked, but {failure}")
        elif listing is None:
            found[key] = Verdict(Severity.ERROR, "is not in the registry")
        elif not offers(question.language, listing, question.dependency.version):
            found[key] = Verdict(Severity.ERROR, f"has no version `{question.dependency.version}`")
        elif (days := (time.time() - (listing.first_published or 0)) // 86400) < _YOUNG_DAYS:
            found[key] = Verdict(
                Severity.WARNING, f"was first published {counted(int(days), 'day')} ago"
            )
        else:
            found[key] = Verdict(None)
    return found
