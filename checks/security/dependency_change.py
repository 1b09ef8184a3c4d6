import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import NOT_OURS, PYTHON, TEXT, Diagnostic, Severity, SourceFile, Span, once, replace
from vglint.api.changes import Change, FileChange, change_rule

from ._addresses import origin_of, shown

_ECOSYSTEMS = {
    "package.json": "npm",
    "package.yaml": "npm",
    "pnpm-workspace.yaml": "npm",
    "Cargo.toml": "cargo",
    "go.mod": "go",
}


class _Pin(NamedTuple):
    version: str
    source: str

    @property
    def is_inherited(self) -> bool:
        return self.version.startswith(("workspace", "catalog:"))

    def __str__(self) -> str:
        return shown(origin_of(self.source)) if self.source else self.version or "any version"


class _Package(NamedTuple):
    ecosystem: str
    name: str


_Declared = dict[_Package, dict[_Pin, int]]
"""The row of each way in which a file asks for a package."""


@change_rule(
    "dependency-change",
    group="security",
    languages=(TEXT, PYTHON),
    severity=Severity.NOTE,
    skip=NOT_OURS,
    aliases=("SEC-11",),
)
def dependency_change(edit: FileChange) -> Iterator[Diagnostic]:
    """A dependency that is added, removed or given another version.

    ## Why it matters
    A dependency runs with the project's rights, and squatters register the names that agents
    invent. Each change is a note, for a reviewer to confirm. A new git or URL source is a warning:
    it bypasses the registry, and what it holds can change unseen.

    ## Bad
    ```text base/requirements.txt
    flask==3.0.3
    ```
    ```text head/requirements.txt
    flask @ git+https://example.com/forks/flask.git
    ```

    ## Good
    ```text base/requirements.txt
    flask==3.0.3
    requests==2.32.3
    ```
    ```text head/requirements.txt
    requests == 2.32.3
    flask == 3.0.3
    ```

    ## Limits
    Manifests are read, not lock files. A dependency that moves between
    groups or files is no change. Of an address, only the host is printed, and the repository if it
    is on a public forge.
    """
    if not edit.file.manifest or not (sides := _sides(edit)):
        return
    taken = set()
    for diagnostic in _differences(edit, *sides):
        # One place holds one finding, and the rows of removed dependencies may be gone.
        row, column = diagnostic.span.row, diagnostic.span.column
        while (row, column) in taken:
            column += 1
        taken.add((row, column))
        yield replace(diagnostic, span=Span(row, column, row, column))


def _differences(edit: FileChange, old: _Declared, new: _Declared) -> Iterator[Diagnostic]:
    traffic = _traffic(edit.change)
    for package, pins in new.items():
        earlier = [*old.get(package, ()), *traffic.lost[package]]
        fresh = [p for p in pins if p not in earlier and not (p.is_inherited and earlier)]
        if fresh:
            pin = max(fresh, key=lambda one: bool(one.source))
            replaced = [one for one in earlier if one not in pins] or earlier
            span = _place(edit.file, package.name, pins[pin])
            yield _arrival(package.name, pin, replaced, span, traffic.origins)
    for package, pins in old.items():
        if package not in new and package not in traffic.gained:
            row = max(1, min(*pins.values(), edit.file.line_count))
            message = f"dependency `{package.name}` is removed"
            yield Diagnostic(Span.line(row), message, "confirm that nothing still needs it")


def _arrival(name: str, pin: _Pin, old: list[_Pin], span: Span, origins: set[str]) -> Diagnostic:
    if pin.source and origin_of(pin.source) not in origins:
        return Diagnostic(
            span,
            f"dependency `{name}` now comes from `{pin}`, not from the registry",
            "use a published release; failing that, pin a commit of a source that you trust",
            severity=Severity.WARNING,
        )
    if not old:
        message = f"dependency `{name}` is added ({pin})"
        return Diagnostic(span, message, "confirm that it is needed, and is the package you mean")
    is_repinned = str(old[0]) == str(pin)
    event = f"takes another revision of {pin}" if is_repinned else f"goes from {old[0]} to {pin}"
    return Diagnostic(span, f"dependency `{name}` {event}", "confirm that the change is meant")


def _place(file: SourceFile, name: str, row: int) -> Span:
    column = max(0, "".join(file.lines[row - 1 : row]).lower().find(name.lower())) + 1
    return Span(row, column, row, column)


class _Traffic(NamedTuple):
    """What leaves and enters the manifests of a whole change."""

    lost: dict[_Package, list[_Pin]]
    gained: set[_Package]
    origins: set[str]
    """The git and URL sources that they used before."""


@once
def _traffic(change: Change) -> _Traffic:
    traffic = _Traffic(defaultdict(list), set(), set())
    for old, new in filter(None, map(_sides, change.files)):
        traffic.gained.update(new.keys() - old.keys())
        for package, pins in old.items():
            traffic.lost[package].extend(pin for pin in pins if pin not in new.get(package, ()))
            traffic.origins.update(origin_of(pin.source) for pin in pins if pin.source)
    return traffic


@once
def _sides(edit: FileChange) -> tuple[_Declared, _Declared] | None:
    old, new = _declared(edit.before), _declared(edit.after)
    return None if old is None or new is None else (old, new)


def _declared(file: SourceFile | None) -> _Declared | None:
    """None if it cannot be known."""
    declared: _Declared = {}
    if file is None or file.manifest is None:
        return declared
    if file.manifest.problem or file.index.read(file.path) is None:
        return None
    ecosystem = _ECOSYSTEMS.get(file.name, PYTHON)
    for name, version, row, source, *_ in file.manifest.dependencies:
        if ecosystem == PYTHON:
            name = re.sub(r"[-_.]+", "-", name).lower()
            version = ",".join(sorted(version.replace(" ", "").split(",")))
        pin = _Pin(version, source or (version if "://" in version else ""))
        declared.setdefault(_Package(ecosystem, name), {}).setdefault(pin, row)
    return declared
