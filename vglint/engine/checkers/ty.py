"""ty, for Python. It runs none of the project's code."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce

from vglint.engine.checkers.checker import CheckerError, Report, Run
from vglint.index.index import Index
from vglint.index.mentions import mentioning, text_of
from vglint.languages.python.names.versions import Versions
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.installed import site_packages
from vglint.languages.python.resolution.layout import search_path
from vglint.languages.python.types.namespaces import names_of
from vglint.model.memo import once
from vglint.semantic.language import Failure, evaluator_of, source_of, typed_language
from vglint.syntax.dialects import PYTHON

RULES = (
    "missing-attribute",
    "unknown-argument",
    "missing-argument",
    "too-many-positional-arguments",
)
_KNOWN = Versions(10, 15)
"""The versions of Python that both ty and its stubs know."""
_REPORT = re.compile(r"(?m)^(.+?):(\d+):(\d+): \w+\[(?:" + "|".join(RULES) + r")\] (.*)")
# These are about what a value may be, and not about what its type has. `Self` may be a subclass, as
# it always is in a mixin, and ty does not look at those.
_UNSURE = re.compile(r"union| \| |`None`|`object`|`Never`|~| & |`_?[A-Z]\w*@\w+`|<super")
_MEMBER = re.compile(r"(?:attribute|member) `(\w+)`")
_OWNER = re.compile(r"`(?:type\[|<class ')?(\w+)")
# Constructors are left to `phantom-argument`. A decorator or a base that ty cannot read may write
# one, and a model may take its fields from aliases or from the environment.
_CALLEE = re.compile(r"(?:function|method) `(?![\w.]*__(?:init|new)__`)")


def check(run: Run) -> Iterator[Report]:
    """One run finds the suspects. Each must hold with its own folder's imports, on every Python."""
    folders = [*dict.fromkeys(path.rpartition("/")[0] for path in run.paths)]
    allowed = reduce(Versions.joined, (declared_for(run.index, one).versions for one in folders))
    oldest, newest = (min(max(one, _KNOWN.oldest), _KNOWN.newest) for one in allowed)
    shared = _search_paths(run, folders)
    by_search = defaultdict(list)
    for report in _reports(run, run.paths, shared, newest):
        if _is_sure(run.index, report):
            by_search[_search_paths(run, [report.path.rpartition("/")[0]])].append(report)
    for search, suspects in by_search.items():
        found = suspects
        for minor in {oldest, newest} - ({newest} if search == shared else set()):
            found = _confirmed(run, found, search, minor)
        yield from found


def _confirmed(run: Run, suspects: list[Report], search: Sequence[str], minor: int) -> list[Report]:
    if not suspects:
        return []
    paths = sorted({one.path for one in suspects})
    places = {one[:3] for one in _reports(run, paths, search, minor)}
    return [one for one in suspects if one[:3] in places]


def _search_paths(run: Run, folders: list[str]) -> tuple[str, ...]:
    index, environment = run.index, run.index.environment
    roots = dict.fromkeys(
        str(run.root / one) for folder in folders for one in search_path(index, folder)
    )
    sites = {site_packages(environment, declared_for(index, folder)) for folder in folders}
    libraries = [environment.location(site) for site in sorted(filter(None, sites))]
    return tuple(one for one in (*roots, *libraries) if os.path.isdir(one))


def _reports(run: Run, paths: Sequence[str], search: Sequence[str], minor: int) -> Iterator[Report]:
    from ty import find_ty_bin

    # Given no settings and no environment, ty would read the project's settings for it, and the
    # packages that are installed beside vglint.
    (settings := run.root.parent / "ty.toml").write_text("")
    empty = run.root.parent / "no-packages"
    site = "Lib/site-packages" if os.name == "nt" else f"lib/python3.{minor}/site-packages"
    (empty / site).mkdir(parents=True, exist_ok=True)
    command = [find_ty_bin(), "check", f"--config-file={settings}", f"--python={empty}"]
    command += [f"--python-version=3.{minor}", "--python-platform=all", "--no-respect-ignore-files"]
    command += ["--output-format=concise", "--color=never", "--ignore=all"]
    command += [f"--error={rule}" for rule in RULES]
    command += [f"--extra-search-path={one}" for one in search]
    status, output = run.output([*command, "--", *paths], "", {})
    if status > 1 or "[unknown-rule]" in output:
        raise CheckerError(f"failed, with exit code {status}")
    return run.reports(_REPORT, output, "")


def _is_sure(index: Index, report: Report) -> bool:
    if (file := index.file(report.path)) is None or _UNSURE.search(report.message):
        return False
    member = _MEMBER.search(report.message)
    if member and _may_exist(index, member[1], report.message):
        return False
    if not member and not _CALLEE.search(report.message):
        return False
    source = source_of(file)
    start = len("\n".join([*source.lines[: report.row - 1], ""]).encode())
    offset = start + len(source.lines[report.row - 1][: report.column - 1].encode())
    if member and (at := source.data.find(f".{member[1]}".encode(), offset)) >= 0:
        offset = at + 1
    return not typed_language(file).is_guarded(
        file, offset, Failure.MEMBER if member else Failure.CALL
    )


def _may_exist(index: Index, member: str, message: str) -> bool:
    # Stubs leave out what is private.
    if member.startswith("_") or _is_given_anywhere(index, member):
        return True
    return any(_is_open(index, owner) for owner in _OWNER.findall(message)[:1])


@once
def _is_open(index: Index, name: str) -> bool:
    """ty takes it that a decorator which it cannot read adds nothing to a class."""
    evaluator = evaluator_of(index, PYTHON)
    classes = (names_of(file).own(name) for file in mentioning(index, PYTHON, [name]))
    return any(
        owner and owner.namespace.is_own and owner.declaration.is_open
        for one in classes
        if one and one.is_type
        for owner in evaluator.order(one)
    )


@once
def _is_given_anywhere(index: Index, name: str) -> bool:
    """A mixin, a subclass or a patch may supply a name that the project defines, sets or quotes."""
    given = re.compile(
        rf"""(?:def|class) {name}\b|\b{name}\s*(?:=(?!=)|: \w)|["']{name}["']|\.{name}, .* = """
    )
    return any(given.search(text_of(file)) for file in mentioning(index, PYTHON, [name]))
