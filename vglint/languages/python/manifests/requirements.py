"""Requirements files, and conda's environment files."""

import re
from collections.abc import Iterator

from vglint.languages.python.manifests.contents import Contents, MalformedError, Rows
from vglint.model.resolution import Dependency

_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(\S+)")
_EDITABLE = re.compile(r"(?:-e|--editable)[\s=]*")
_ADDRESS = re.compile(r"[\w+]+://|git\+|file:")
_CONDA = re.compile(r"(?:[\w./-]+::)?([\w.-]+)\s*(.*)")


def read_requirements(text: str) -> Contents:
    contents = Contents(governs=True)
    for row, line in _logical_lines(text):
        add_line(contents, line, row)
    return contents


def add_line(contents: Contents, line: str, row: int) -> None:
    if editable := _EDITABLE.match(line):
        line = line[editable.end() :]
    if include := _INCLUDE.match(line):
        contents.includes.append(include[1])
    elif _ADDRESS.match(line):
        _add_address(contents, line.split()[0], row)
    elif line.endswith((".whl", ".tar.gz", ".zip")) and "@" not in line:
        _add_address(contents, line, row)
    elif line.startswith("-") or contents.require(line.partition(" --")[0], row):
        return
    elif "{" in line:
        contents.is_complete = False
    elif line.startswith(".") or re.match(r"[\w.~-]*/", line):
        if folder := re.search(r"(?:^|/)(\w[\w.-]*)/?(?:\[.*\])?$", line):
            contents.add(folder[1], "", row, ".")
    else:
        contents.problem = contents.problem or MalformedError("this is not a requirement", row)


def _add_address(contents: Contents, address: str, row: int) -> None:
    if egg := re.search(r"[#&]egg=([\w.-]+)", address):
        contents.add(egg[1], "", row, address)
        return
    # Only the download knows its name for certain, but it is nearly always that of its repository.
    path = re.sub(r"[#?].*|/archive/.*", "", address.split("://")[-1].partition("/")[2] or address)
    last = path.partition("@")[0].rstrip("/").rpartition("/")[2]
    if name := re.sub(r"-\d.*|\.(?:git|zip|tar\.gz)$", "", last):
        contents.add(name, "", row, address)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    for row, line in enumerate([*text.split("\n"), ""], 1):
        line = re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if whole := " ".join(parts).strip():
                yield row - len(parts) + 1, whole
            parts = []


def read_conda(text: str) -> Contents:
    import yaml

    try:
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise MalformedError("it is not valid YAML", mark.line + 1 if mark else 1) from None
    listed = document.get("dependencies") if isinstance(document, dict) else None
    if not isinstance(listed, list):
        return Contents()
    contents, rows = Contents(governs=True), Rows(text)
    for entry in listed:
        if isinstance(entry, dict) and isinstance(lines := entry.get("pip"), list):
            for line in (one for one in lines if isinstance(one, str)):
                add_line(contents, line, rows.of(line))
        elif isinstance(entry, str) and (match := _CONDA.match(entry)):
            contents.dependencies.append(
                Dependency(match[1], match[2], rows.of(entry), registry=None)
            )
    # This one brings some hundreds of packages.
    contents.is_complete &= all(one.name != "anaconda" for one in contents.dependencies)
    return contents
