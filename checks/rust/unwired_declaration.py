from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import (
    NOT_PRODUCTION,
    RUST,
    Diagnostic,
    Index,
    Related,
    Role,
    SourceFile,
    once,
    project_rule,
)
from vglint.model.words import word_set, words_of

from ._crates import is_application, package_of, rust_files, share_workspace
from ._wiring import ON_A_VALUE, Declaration, Default, Mention, wiring

_STARTING = word_set("boot bootstrap init launch main run serve setup start startup")


class _Table(NamedTuple):
    declarations: dict[str, list[tuple[SourceFile, Declaration]]]
    """By owner."""
    mentions: dict[str, list[tuple[SourceFile, Mention]]]
    """By name."""
    defaults: dict[str, list[tuple[SourceFile, Default]]]
    """By owner."""
    unread: list[SourceFile]


@project_rule(
    "unwired-declaration",
    group="rust",
    languages=(RUST,),
    aliases=("RS-14",),
    markers=("allow:dead_code",),
    facts=(wiring,),
)
def unwired_declaration(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Loading or saving that an application declares and never does.

    ## Why it matters
    The code and its tests look complete, yet the user's settings are ignored, or their data is gone
    after a restart. The compiler says nothing of an unused `pub` function in a library crate.

    ## Bad
    ```rust src/main.rs
    #[derive(Default)]
    struct Config { port: u16 }

    impl Config {
        fn load() -> Self { Self { port: port_from_file() } }
    }

    fn main() {
        serve(Config::default());
    }
    ```

    ## Good
    ```rust src/main.rs
    #[derive(Default)]
    struct Config { port: u16 }

    impl Config {
        fn load() -> Self { Self { port: port_from_file() } }
    }

    fn main() {
        serve(Config::load());
    }
    ```

    ## Limits
    Two things are reported:

    - `default()` of a `*Config`, `*Settings` or `*Preferences` type in a function such as `main`,
      `run` or `start`, when the type has a `load`, `from_env` or `from_file` that nothing calls; in
      `main`, also when only other files call it. A fallback or a mutable value is not reported.
    - `save`, `load`, `persist` or `restore` (also `save_to_disk`, `load_state` and the like) that
      only tests mention, in a package with a binary or a crate of its workspace that
      cannot be published.

    Calls are matched by name, so any `x.save()` in the project counts for every `save` method.
    Trait methods, and functions under attributes such as `#[tauri::command]`, count as called.
    """
    found = file.fact(wiring)
    for default in found.defaults:
        if bypassed := _bypassed_loader(file, default):
            home, loader = bypassed
            yield Diagnostic(
                default.span,
                f"`{default.function}` takes the defaults of `{default.owner}` and never loads it",
                f"call `{loader.owner}::{loader.name}` ({home.path}:{loader.span.row})",
                related=(Related(loader.span, "the loader", home.path),),
            )
    for one in found.declarations:
        if one.is_exposed or one.name.startswith("from_") or not is_application(file):
            continue
        if not any(_callers(file, one)) and not _is_bypassed(file, one):
            name = f"{one.owner}::{one.name}" if one.owner else one.name
            is_reader = one.name.startswith(("load", "restore"))
            moment = "at start-up" if is_reader else "when the state changes"
            yield Diagnostic(
                one.span, f"the application never calls `{name}`", f"call it {moment}, or remove it"
            )


@once
def _table(index: Index) -> _Table:
    table = _Table(defaultdict(list), defaultdict(list), defaultdict(list), [])
    for file in rust_files(index):
        if (found := file.known(wiring)) is None:
            table.unread.append(file)
            continue
        for declaration in found.declarations:
            table.declarations[declaration.owner].append((file, declaration))
        for mention in found.mentions:
            table.mentions[mention.name].append((file, mention))
        for default in found.defaults:
            table.defaults[default.owner].append((file, default))
    return table


def _callers(home: SourceFile, declaration: Declaration) -> Iterator[SourceFile]:
    """The files that may call it, outside tests."""
    yield from (one for one in _table(home.index).unread if package_of(one) is package_of(home))
    for file, mention in _table(home.index).mentions[declaration.name]:
        if (
            _may_mean(home.index, mention, declaration)
            and not file.roles_at(mention.row) & Role.TEST
        ):
            yield file


def _may_mean(index: Index, mention: Mention, declaration: Declaration) -> bool:
    qualifier = mention.qualifier
    if qualifier == ON_A_VALUE:
        return declaration.takes_self
    if not qualifier or qualifier[0].islower():
        return not declaration.owner
    # A type that has no such function of its own may be an alias, or a macro's argument.
    namesakes = _table(index).declarations[qualifier]
    return qualifier == declaration.owner or all(one.name != mention.name for _, one in namesakes)


def _bypassed_loader(file: SourceFile, default: Default) -> tuple[SourceFile, Declaration] | None:
    if _STARTING.isdisjoint(words_of(default.function)[:1]) or not is_application(file):
        return None
    loaders = [
        (home, one)
        for home, one in _table(file.index).declarations[default.owner]
        if one.name.startswith(("load", "from_"))
        and not one.takes_self
        and _may_use(file, home, default.owner)
    ]
    callers = [caller for loader in loaders for caller in _callers(*loader)]
    if default.function == "main":
        callers = [caller for caller in callers if caller is file]
    return loaders[0] if loaders and not callers else None


def _may_use(file: SourceFile, home: SourceFile, owner: str) -> bool:
    """Whether the type of that name in `file` is the one whose loader is in `home`."""
    package, other = package_of(file), package_of(home)
    if package is None or other is None or not share_workspace(package, other):
        return False
    if other is not package and other.name not in package.dependency_names:
        return False
    return not any(
        one.name == owner
        for rival in rust_files(file.index)
        if rival is not home and package_of(rival) is package
        for one in rival.definitions
    )


def _is_bypassed(home: SourceFile, loader: Declaration) -> bool:
    """The finding on `default()` then says it all."""
    return any(
        _bypassed_loader(file, default) == (home, loader)
        and not file.roles_at(default.span.row) & NOT_PRODUCTION
        for file, default in _table(home.index).defaults[loader.owner]
    )
