import re
from collections import defaultdict
from collections.abc import Iterator

from vglint.api import (
    NOT_PRODUCTION,
    RUST,
    Diagnostic,
    Index,
    Related,
    Source,
    SourceFile,
    Span,
    Struct,
    fact,
    once,
    project_rule,
)
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.tokens import leaf_at
from vglint.model.words import word_set, words_of

from ._crates import package_of, programs, rust_files, share_workspace
from ._items import attribute_names

_STATIC = re.compile(rb"static\s+(ref\s+|mut\s+)?([A-Z][A-Z\d_]*)\s*:([^=;]{1,300})=")
_LOCKS = word_set("DashMap Mutex RwLock")
_COLLECTIONS = word_set("BTreeMap DashMap FxHashMap HashMap IndexMap Vec VecDeque")
_PLAIN = word_set("String Value str")
_STORE_WORDS = word_set("db list manager registry repo repository state storage store table")
_FILLER = _STORE_WORDS | word_set("all data entry global info item map record shared the")
# These hold things in passing, or copies on purpose.
_TRANSIENT = word_set("buffer cache callback guard handle hook lock pool queue sender tx")
_PLATFORMS = word_set("android darwin ios linux macos native unix wasm web win windows")


class Store(Struct, frozen=True, array_like=True):
    name: str
    subject: str
    span: Span


@fact(RUST, in_tests=False)
def global_stores(source: Source) -> list[Store]:
    stores = []
    for match in matches_outside_tests(source, _STATIC):
        name, types = match[2].decode(), re.findall(r"\w+", match[3].decode(errors="replace"))
        is_mutable = (match[1] or b"").startswith(b"mut") or _LOCKS.intersection(types)
        if not types or not is_mutable or not (subject := _subject(name, types)):
            continue
        keyword = leaf_at(source, match.start())
        if keyword.type == "static" and "cfg" not in attribute_names(source, keyword):
            stores.append(Store(name, subject, source.span_between(*match.span(2))))
    return stores


def _subject(name: str, types: list[str]) -> str:
    """What a static holds, in words: `task` for `TODO_LIST: Mutex<Vec<Task>>`. Empty if unsure."""
    is_plain = types[-1] in _PLAIN or types[-1].islower()
    held = set() if is_plain else set(words_of(types[-1]))
    words = {re.sub(r"ies$", "y", word).removesuffix("s") for word in (*words_of(name), *held)}
    is_store = _COLLECTIONS.intersection(types) or held & _STORE_WORDS
    is_vague = is_plain and words.isdisjoint({*_STORE_WORDS, "task", "todo"})
    if not is_store or is_vague or words & _TRANSIENT:
        return ""
    return " ".join(sorted({"task" if word == "todo" else word for word in words - _FILLER}))


@once
def _by_subject(index: Index) -> dict[str, list[tuple[SourceFile, Store]]]:
    table = defaultdict(list)
    for file in sorted(rust_files(index), key=lambda file: file.path):
        for store in file.fact(global_stores):
            table[store.subject].append((file, store))
    return table


@project_rule(
    "split-state",
    group="rust",
    languages=(RUST,),
    aliases=("RS-12",),
    facts=(global_stores,),
    clustered=True,
)
def split_state(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Two global stores of the same thing in one program.

    ## Why it matters
    What is written to one is missing from the other, so the answer depends on which code asks.

    ## Bad
    ```rust
    static TODO_LIST: Mutex<Vec<Task>> = Mutex::new(Vec::new());
    static TASK_STORE: Mutex<BTreeMap<u32, Task>> = Mutex::new(BTreeMap::new());
    ```

    ## Good
    ```rust
    static TASK_STORE: Mutex<BTreeMap<u32, Task>> = Mutex::new(BTreeMap::new());
    ```

    ## Limits
    A store is a mutable `static` that holds a list, a map or a type such as `TaskStore`. Two are
    the same when their names and element types have the same words, apart from ones like `list`
    and `global`; `todo` and `task` count as one word. So `PENDING_JOBS` and `FAILED_JOBS` differ.

    Caches, pools, queues, platform alternatives and stores in separate programs are not reported.
    State that is kept in fields is not seen.
    """
    for store in file.fact(global_stores):
        group = [
            (home, one)
            for home, one in _by_subject(index)[store.subject]
            if _run_together(file, home) and not home.roles_at(one.span.row) & NOT_PRODUCTION
        ]
        others = [member for member in group if member != (file, store)]
        if others and (index.in_change or group[0] != (file, store)):
            home, first = others[0]
            yield Diagnostic(
                store.span,
                f"`{store.name}` is a second global store of what `{first.name}` holds",
                f"keep one store: use `{first.name}` ({home.path}:{first.span.row})",
                related=tuple(Related(one.span, f"`{one.name}`", at.path) for at, one in others),
                key=store.name,
                cluster=store.subject,
            )


def _run_together(one: SourceFile, other: SourceFile) -> bool:
    if one is other:
        return True
    if _PLATFORMS & (set(words_of(one.path)) ^ set(words_of(other.path))):
        return False
    ours, theirs = package_of(one), package_of(other)
    if ours is None or theirs is None:
        return ours is theirs
    if ours is theirs:
        return not {one.path, other.path} <= set(programs(ours))
    return share_workspace(ours, theirs) and (
        ours.name in theirs.dependency_names or theirs.name in ours.dependency_names
    )
