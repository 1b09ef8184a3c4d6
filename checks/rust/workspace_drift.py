import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import (
    NOT_PRODUCTION,
    RUST,
    Diagnostic,
    Index,
    Related,
    SourceFile,
    digest,
    once,
    project_rule,
)
from vglint.languages.rust.cargo import Package
from vglint.model.words import words_of

from ._crates import members, package_of, rust_files, share_workspace
from ._settings import Setting, Topic, settings


class _Use(NamedTuple):
    file: SourceFile
    package: Package
    setting: Setting


@project_rule(
    "workspace-drift",
    group="rust",
    languages=(RUST,),
    aliases=("RS-06",),
    facts=(settings,),
    clustered=True,
)
def workspace_drift(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Two crates of a workspace that look for one setting under different names.

    ## Why it matters
    Each program works alone, but the server writes to one database while the desktop app reads
    another, and setting the variable moves only one of them.

    ## Bad
    ```toml Cargo.toml
    [workspace]
    members = ["server", "desktop"]
    ```
    ```rust server/src/main.rs
    fn main() { serve(std::env::var("SERVER_DB_PATH")); }
    ```
    ```rust desktop/src/main.rs
    fn main() { show(std::env::var("DESKTOP_DB_PATH")); }
    ```

    ## Good
    ```toml Cargo.toml
    [workspace]
    members = ["server", "desktop"]
    ```
    ```rust server/src/main.rs
    fn main() { serve(std::env::var("SHOP_DB_PATH")); }
    ```
    ```rust desktop/src/main.rs
    fn main() { show(std::env::var("SHOP_DB_PATH")); }
    ```

    ## Limits
    Compared are the variables for a database, a data folder, a port and an address, and the names
    of `.db` and `.sqlite` files. Two names mean one setting when they differ only by synonyms, by
    the prefix that the crates' names share or, for data, by words such as `server` and `desktop`.
    So `USERS_DB_URL` and `ORDERS_DB_URL` are two settings, as are `API_PORT` and `WORKER_PORT`.

    Crates that have one name in common agree, whatever others they accept. Names that are built at
    run time are not seen.
    """
    package = package_of(file) if file.fact(settings) else None
    if package is None:
        return
    for setting in file.fact(settings):
        use = _Use(file, package, setting)
        meaning = _meaning(use)
        group = [one for one in _uses(index)[meaning] if share_workspace(package, one.package)]
        rivals = _rivals(use, group)
        if rivals and (index.in_change or rivals[0] is group[0]):
            yield _describe(use, rivals, digest(*meaning))


def _meaning(use: _Use) -> tuple[str, ...]:
    """What is the same for every name of one setting."""
    qualifiers = use.setting.qualifiers - _product_words(use.file.index, use.package)
    # A database server's address is not the path of a local file.
    is_remote = use.setting.is_url and re.search("postgres|mysql|mongo", str(use.package.manifest))
    form = "file" if use.setting.is_file else "remote" if is_remote else "variable"
    # A plain `PORT` is each program's own.
    is_own = use.setting.topic in (Topic.PORT, Topic.ADDRESS) and not qualifiers
    return (use.setting.topic, form, use.package.folder if is_own else "", *sorted(qualifiers))


@once
def _product_words(index: Index, package: Package) -> frozenset[str]:
    """Digests of the words that most of the workspace's crates have in their names."""
    names = [set(words_of(one.name)) for one in members(index, package)]
    counts = Counter(word for name in names for word in name)
    return frozenset(digest(word) for word, count in counts.items() if count * 2 > len(names))


@once
def _uses(index: Index) -> dict[tuple[str, ...], list[_Use]]:
    table = defaultdict(list)
    for file in sorted(rust_files(index), key=lambda file: file.path):
        for setting in () if file.is_plainly_a_test else file.fact(settings):
            package = package_of(file)
            if package and not file.roles_at(setting.span.row) & NOT_PRODUCTION:
                use = _Use(file, package, setting)
                table[_meaning(use)].append(use)
    return table


def _rivals(use: _Use, group: list[_Use]) -> list[_Use]:
    """The uses in crates that share no name with this one. Only a crate's first use has any."""
    own = [one for one in group if one.package is use.package]
    if own[:1] != [use]:
        return []
    spellings = {one.setting.spelling for one in own}
    agreeing = {one.package for one in group if one.setting.spelling in spellings}
    return [one for one in group if one.package not in agreeing]


def _describe(use: _Use, rivals: list[_Use], cluster: str) -> Diagnostic:
    first, topic = rivals[0], use.setting.topic
    ours, theirs = (one.package.name or one.package.folder for one in (use, first))
    differ = "default to different files" if use.setting.is_file else "read different variables"
    return Diagnostic(
        use.setting.span,
        f"`{ours}` and `{theirs}` {differ} for {topic}",
        f"use the name at {first.file.path}:{first.setting.span.row}, from a crate that both share",
        related=tuple(Related(one.setting.span, "the other name", one.file.path) for one in rivals),
        key=use.setting.spelling,
        cluster=cluster,
    )
