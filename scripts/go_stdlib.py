"""Write vglint's table of Go's standard library.

    python -m scripts.go_stdlib "$(go env GOROOT)"

Signatures come from the toolchain's api/go1*.txt. Those files leave out `unsafe`, experiments and
the rarer platforms, so the names of these are added from its sources.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scripts.tables import compact
from vglint.languages.go.declarations import declarations
from vglint.languages.go.header import header
from vglint.languages.go.resolution.packages import is_left_out
from vglint.languages.go.resolution.stdlib import TABLE, Entry, package_name
from vglint.languages.registry import source_of
from vglint.semantic.terms import Declaration, Op, Term
from vglint.syntax.dialects import DIALECTS, GO

_FEATURE = re.compile(r"pkg ([\w/]+)(?: \(\S+\))?, (.*?)(?: #\d+)?")
_RECORD = re.compile(r"type (\w+(?:\[.*?\])?) (struct|interface)(?:, (?:embedded )?(.*)| \{.*)?")
_BARE_STRUCT = re.compile(r"\bstruct\b(?! ?\{)")
_PRIVATE_FOLDER = re.compile(r"^(?:cmd|builtin)\b|(?:^|/)(?:internal|vendor|testdata|_\w*)(?:/|$)")


def release_of(path: Path) -> int:
    return int(path.stem.partition(".")[2] or 0)


def features_by_package(api_files: list[Path]) -> dict[str, list[str]]:
    """Oldest first, so that a later signature overrides an earlier one."""
    features: dict[str, dict[str, None]] = defaultdict(dict)
    for path in api_files:
        for line in path.read_text(encoding="utf-8").splitlines():
            match = _FEATURE.fullmatch(line)
            if match and "//deprecated" not in line:
                features[match[1]][match[2]] = None
    return {package: list(lines) for package, lines in features.items()}


def as_go(features: list[str]) -> Iterator[str]:
    """The declarations that a package's features describe, but for its constants."""
    records: dict[tuple[str, str], list[str]] = defaultdict(list)
    others = []
    for feature in features:
        feature = re.sub(r"\$(\d)", r"T_\1", feature)
        if record := _RECORD.fullmatch(feature):
            member = _BARE_STRUCT.sub("struct{}", record[3] or "")
            records[record[1], record[2]].append(member.replace("unexported methods", ""))
        elif not feature.startswith("const "):
            others.append(re.sub("^method", "func", _BARE_STRUCT.sub("struct{}", feature)))
    for (name, kind), members in records.items():
        yield "\n".join([f"type {name} {kind} {{", *reversed(members), "}"])
    yield from others


def declarations_of(features: list[str]) -> dict[str, Declaration]:
    terms = {}
    for declaration in as_go(features):
        found = declarations(source_of(f"package p\n{declaration}\n", DIALECTS[GO]))
        if not found.is_whole:
            raise SystemExit(f"cannot read: {declaration}")
        terms.update(found.by_key)
    return dict(sorted(terms.items()))


def qualifiers(declared: dict[str, Declaration]) -> set[str]:
    found = set()
    pending: list[Term | Declaration] = [*declared.values()]
    while pending:
        if isinstance(one := pending.pop(), Declaration):
            pending += (one.term, *one.members, *one.bases)
        else:
            pending += (*one.parts, *filter(None, [one.declaration]))
            if one.op is Op.SELECT:
                found.add(one.parts[0].name)
    return found


def entry_for(folder: Path, features: list[str], public: list[str]) -> Entry | None:
    terms = declarations_of(features)
    names = {key for key in terms if "." not in key}
    imported: list[str] = []
    files = [path for path in sorted(folder.glob("*.go")) if not path.name.endswith("_test.go")]
    sources = (source_of(path.read_text(encoding="utf-8"), DIALECTS[GO]) for path in files)
    is_importable = False
    for source in sources:
        top = header(source)
        if top.package != "main" and not is_left_out(top):
            is_importable = True
            imported += (one.path for one in top.imports if one.path in public)
            names.update(k for k in declarations(source).by_key if k[0].isupper() and "." not in k)
    # The API files say `template.FuncMap`; the package's own imports say which `template`.
    paths = {package_name(path): path for path in [*public, *imported]}
    imports = {name: paths[name] for name in sorted(qualifiers(terms)) if name in paths}
    return Entry(" ".join(sorted(names)), imports, terms) if is_importable else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goroot", type=Path)
    root = parser.parse_args().goroot
    api_files = sorted(root.glob("api/go1*.txt"), key=release_of)
    if not api_files:
        parser.error(f"{root} has no api/go1*.txt")
    features = features_by_package(api_files)
    folders = {
        path.parent.relative_to(root / "src").as_posix() for path in root.glob("src/*/**/*.go")
    }
    public = sorted(folder for folder in folders if not _PRIVATE_FOLDER.search(folder))
    lines = ",\n".join(
        f'"{path}":{compact(entry)}'
        for path in public
        if (entry := entry_for(root / "src" / path, features.get(path, []), public))
    )
    text = f'{{"release":{release_of(api_files[-1])},"packages":{{\n{lines}\n}}}}\n'
    TABLE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
