"""`dbg!`, `println!` and `print!`, inside other macros' arguments too."""

import re
from collections.abc import Iterator

from vglint.api import Index, Node, Source, SourceFile, once
from vglint.model.paths import join

from .sites import Printing, Site, Unit

_MACROS = ("dbg", "println", "print")
_MARKERS = {
    "dbg": ("allow:clippy::dbg_macro", "allow:clippy::restriction"),
    "print": ("allow:clippy::print_stdout", "allow:clippy::restriction"),
}
_TEMPLATES = ("quote", "quote_spanned", "parse_quote", "stringify")
_COMMAND_MANIFEST = (
    r'(?m)^(?:\[\[bin\]\]|name *= *"[\w-]*[-_]cli"'
    r"|(?:clap|structopt|argh|lexopt|pico-args|bpaf|dialoguer|indicatif|inquire|console"
    r"|crossterm|ratatui|termion|portable-pty)[ .=])"
)


def sites(source: Source) -> Iterator[Site]:
    for macro in _MACROS:
        if not source.has(f"{macro}!".encode()):
            continue
        for match in re.finditer(macro.encode() + rb"! ?[(\[{]", source.data):
            name = source.root.named_descendant_for_byte_range(match.start(), match.start() + 1)
            if name is None or name.type != "identifier" or source.text(name) != macro:
                continue
            if not _runs_here(source, name) or _is_redefined(source, macro):
                continue
            tokens = source.node_at(match.end() - 1, "token_tree")
            arguments = source.text(tokens)[1:-1].strip()
            if macro == "dbg":
                yield Site(name, "dbg!", arguments, _MARKERS["dbg"], only_debugs=True)
            elif arguments and not arguments.lstrip("r#").startswith('"cargo:'):
                yield Site(name, f"{macro}!", arguments, _MARKERS["print"])


def _runs_here(source: Source, name: Node) -> bool:
    """Not in a macro's template, nor in items that a macro hides from the grammar."""
    scope = source.enclosing(name, "function_item", "macro_definition")
    if scope is None or scope.type == "macro_definition":
        return False
    invocation = source.enclosing(name, "macro_invocation")
    return not (invocation and source.field(invocation, "macro").endswith(_TEMPLATES))


@once
def _is_redefined(source: Source, macro: str) -> bool:
    uses = (source.text(node) for node in source.nodes("use_declaration"))
    return any(
        source.field(node, "name") == macro for node in source.nodes("macro_definition")
    ) or any(re.search(rf"\b{macro}\b(?!::)", use) and "std::" not in use for use in uses)


def unit(file: SourceFile) -> Unit:
    folder = next(file.index.above(file.folder, "Cargo.toml"), "").rpartition("/")[0]
    return Unit(folder, _serves_a_command(file.index, folder))


def _crates_using(index: Index, crate: str) -> Iterator[str]:
    """Those that name its folder as a dependency, as the crates of a workspace do."""
    name = re.escape(crate.rpartition("/")[2])
    for manifest in index.named("Cargo.toml") if name else ():
        if re.search(rf"(?m)^{name}[ .=]", _run_time_part(index, manifest)):
            yield manifest.rpartition("/")[0]


def _run_time_part(index: Index, manifest: str) -> str:
    return (index.read(manifest) or "").partition("[dev-dependencies]")[0]


@once
def _serves_a_command(index: Index, crate: str) -> bool:
    return any(_is_a_command(index, one) for one in (crate, *_crates_using(index, crate)))


def _is_a_command(index: Index, crate: str) -> bool:
    if join(crate, "src/main.rs") in index.paths or index.is_folder(join(crate, "src/bin")):
        return True
    return bool(re.search(_COMMAND_MANIFEST, _run_time_part(index, join(crate, "Cargo.toml"))))


PRINTING = Printing(sites, ("function_item",), ("if_expression",), unit, "`log` or `tracing`")
