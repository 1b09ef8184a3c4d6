import re
from collections.abc import Iterator

from vglint.api import PYTHON, Diagnostic, Index, Node, Source, SourceFile, Span, fact, project_rule

# Frameworks and hosts load these by their names, or by the folders that they are in.
_LOADED_BY_NAME = re.compile(
    r"(?:^|/)(?:__\w+__|admin|app|application|apps|asgi|conf|handler|index|lambda_function|main"
    r"|models|server|settings|signals|(?:site|user)customize|tasks|urls|\w*wsgi)\.py$"
    r"|(?:^|/)(?:backends|commands|extensions|hooks|pages|plugins|settings|templatetags)/"
)
_MAY_NAME_A_MODULE = re.compile(
    r"\.(?:cfg|ini|ipynb|json|md|py|rst|service|sh|tf|toml|ya?ml)$|file$|Dockerfile"
)
_COMPUTED_IMPORT = re.compile(r"(?:import_module|__import__|iter_modules|walk_packages)\(\s*\w")
_PUBLISHED = re.compile(r"classifiers|project\.urls|project_urls|\b(?:url|homepage) ?=")


@fact(PYTHON, in_tests=False)
def first_reexport(source: Source) -> Span | None:
    """Where a module that does nothing but pass on names begins to."""
    first = None
    for node in source.root.named_children:
        if node.type == "import_from_statement":
            first = first or node
        elif not _is_inert(source, node):
            return None
    return source.span(first) if first else None


def _is_inert(source: Source, node: Node) -> bool:
    if node.type == "assignment":
        value = node.child_by_field_name("right")
        is_alias = value is not None and value.type in ("identifier", "attribute")
        return is_alias or source.field(node, "left") == "__all__"
    return node.type in ("comment", "future_import_statement", "import_statement", "string")


@project_rule(
    "dead-shim", group="structure", languages=(PYTHON,), aliases=("PY-13",), facts=(first_reexport,)
)
def dead_shim(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A module that only re-exports, and that nothing needs.

    ## Why it matters
    It is what a move leaves behind "for compatibility". It gives each name a second address, and
    the next change may take the wrong one.

    ## Bad
    ```python shop/text.py
    def slugify(title):
        return title.lower()
    ```
    ```python shop/utils.py
    from shop.text import slugify
    ```

    ## Good
    ```python shop/text.py
    def slugify(title):
        return title.lower()
    ```

    ## Limits
    A module is needed if any file imports it or spells out its dotted name, or if frameworks load
    its file name. A public module of a published package is left alone, since its users are out of
    sight. A name that is put together as the program runs is seen only in the package's
    `__init__.py`.
    """
    span = file.fact(first_reexport)
    if span is None or file.dialect == "pyi" or _LOADED_BY_NAME.search(file.path):
        return
    from vglint.languages.python.resolution.imports import importers
    from vglint.languages.python.resolution.layout import import_name

    name = import_name(index, file.path)
    is_needed = _is_published(file, name) or _may_be_loaded_lazily(file) or any(importers(file))
    if not (is_needed or _is_mentioned(file, name)):
        yield Diagnostic(
            span, f"`{name}` only re-exports, and nothing imports it", "delete the file", key="shim"
        )


def _is_published(file: SourceFile, name: str) -> bool:
    if name.startswith("_") or "._" in name:
        return False
    index, names = file.index, ("pyproject.toml", "setup.cfg", "setup.py")
    manifests = (path for one in names for path in index.above(file.folder, one))
    return any(_PUBLISHED.search(index.read(path) or "") for path in manifests)


def _may_be_loaded_lazily(file: SourceFile) -> bool:
    package = file.index.read(f"{file.folder}/__init__.py") or ""
    return bool(_COMPUTED_IMPORT.search(package))


def _is_mentioned(file: SourceFile, name: str) -> bool:
    stem = name.rpartition(".")[2]
    bare = re.escape(stem)
    spellings = [rf"""["']\.?{bare}["':]""", rf"\b{bare}(?:\.py\b|:\w)", rf"-m {bare}\b"]
    mention = re.compile(
        "|".join([*spellings, rf"\b{re.escape(name)}\b"] if "." in name else spellings)
    )
    others = (path for path in file.index.paths if path != file.path)
    texts = (file.index.read(path) or "" for path in others if _MAY_NAME_A_MODULE.search(path))
    return any(stem in text and mention.search(text) for text in texts)
