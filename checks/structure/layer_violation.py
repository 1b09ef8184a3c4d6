from collections.abc import Iterator

from vglint.api import Diagnostic, Index, SourceFile, project_rule


@project_rule("layer-violation", group="structure")
def layer_violation(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """An import that the project's layers forbid.

    ## Why it matters
    Each shortcut through the architecture makes the next one look normal.

    ## Bad
    ```toml vglint.toml
    layers = [
      { name = "web", paths = ["web/"], may-import = ["domain"] },
      { name = "domain", paths = ["domain/"] },
    ]
    ```
    ```python web/views.py
    ```
    ```python domain/orders.py
    from web import views
    ```

    ## Good
    ```toml vglint.toml
    layers = [
      { name = "web", paths = ["web/"], may-import = ["domain"] },
      { name = "domain", paths = ["domain/"] },
    ]
    ```
    ```python web/views.py
    from domain import orders
    ```
    ```python domain/orders.py
    ```

    ## Limits
    It is silent until `layers` is set: see docs/configuration.md. Imports inside functions and
    imports of types count too. Code in no layer may import, and be imported by, anything.
    """
    layer = index.settings.layer_of(file.path)
    if layer is None:
        return
    allowed = ", ".join(f"`{name}`" for name in layer.may_import)
    for statement in file.imports:
        if statement.target is None:
            continue
        suffix = "/" if index.is_folder(statement.target) else ""
        other = index.settings.layer_of(statement.target + suffix)
        if other and other.name != layer.name and other.name not in layer.may_import:
            yield Diagnostic(
                statement.span,
                f"layer `{layer.name}` may not import `{statement.specifier}`,"
                f" which is in layer `{other.name}`",
                f"have the caller pass it in, or move it into {allowed or 'this layer'}",
                key=statement.target,
            )
