"""Which imports the compiler keeps."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from vglint.index.index import SourceFile
from vglint.languages.typescript.resolution.names import is_only_a_type
from vglint.languages.typescript.resolution.probing import DECLARATIONS
from vglint.languages.typescript.resolution.requests import Site, requests, sites
from vglint.languages.typescript.resolution.resolver import resolve
from vglint.languages.typescript.resolution.syntax import identifiers, is_type_only, parts
from vglint.languages.typescript.resolution.tsconfig import Config, configs_for
from vglint.languages.typescript.scopes import binding_scope
from vglint.model.memo import once
from vglint.model.resolution import Import
from vglint.model.span import Span
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_NOT_RUN = (
    *("type_query", "nested_type_identifier", "type_annotation", "type_alias_declaration"),
    *("interface_declaration", "ambient_declaration", "import_statement", "function_signature"),
    *("function_type", "implements_clause", "type_arguments"),
)
_WHOLE_MODULE = "*"


class Use(NamedTuple):
    values: list[str]
    """The names that the file uses or exports as if they were values."""
    decorated: list[str]
    """Those that annotate the members of a decorated class."""


@fact(TYPESCRIPT)
def erasable_imports(source: Source) -> dict[int, Use]:
    """How the names of each statement are used, by `_key` of its specifier."""
    return {
        _key(source.span(site.literal)): _use(source, site)
        for site in sites(source)
        if site.node.type != "call_expression" and (site.names or site.namespace)
    }


def runs_on_load(file: SourceFile, statement: Import) -> bool:
    if (statement.target or "").endswith(DECLARATIONS):
        return False
    config = next(iter(configs_for(file.index, file.folder)), Config(""))
    if statement.span in _surely_run(file) or _keeps_imports(config):
        return True
    use = file.fact(erasable_imports).get(_key(statement.span))
    if use is None:
        return True
    names = use.values + (use.decorated if config.option("emitDecoratorMetadata") else [])
    paths = resolve(file.index, file.folder, statement.specifier).paths
    return any(not is_only_a_type(file.index, paths, name) for name in names)


@once
def _surely_run(file: SourceFile) -> set[Span]:
    return {request.span for request in file.fact(requests) if request.surely_runs}


def _key(span: Span) -> int:
    return span.row << 32 | span.column


def _keeps_imports(config: Config) -> bool:
    """Then only `import type` goes: even `import { type A }` loads its module."""
    return bool(
        config.option("verbatimModuleSyntax")
        or config.option("importsNotUsedAsValues") in ("preserve", "error")
    )


def _use(source: Source, site: Site) -> Use:
    named = [(name, node) for name, node in site.names if not is_type_only(node)]
    if site.node.type == "export_statement":
        return Use([name for name, _ in named], [])
    use = Use([], [])
    bound = [(name, (parts(node) or [node])[-1]) for name, node in named]
    for name, local in bound + ([(_WHOLE_MODULE, site.namespace)] if site.namespace else []):
        for node in identifiers(source, source.text(local)):
            if _is_value(source, node):
                use.values.append(name)
                break
            if name not in use.decorated and _is_in_metadata(source, node):
                use.decorated.append(name)
    return use


def _is_value(source: Source, node: Node) -> bool:
    if node.type == "type_identifier" or source.enclosing(node, *_NOT_RUN):
        return False
    if listed := source.enclosing(node, "export_specifier"):
        statement = source.enclosing(listed, "export_statement") or listed
        is_foreign = statement.child_by_field_name("source") is not None
        return not (is_foreign or is_type_only(listed) or is_type_only(statement))
    return binding_scope(source, node) is None


def _is_in_metadata(source: Source, node: Node) -> bool:
    """Whether a type is the whole annotation of a decorated field or a constructor's parameter."""
    if not source.nodes("decorator") or (around := node.parent) is None:
        return False
    member = source.enclosing(
        node, "public_field_definition", "method_definition", "statement_block"
    )
    if around.type != "type_annotation" or member is None or member.type == "statement_block":
        return False
    if source.field(member, "name") == "constructor":
        member = source.enclosing(member, "export_statement", "program") or member
    return bool(source.within(member, "decorator"))
