from collections.abc import Iterator

from vglint.api import TYPESCRIPT, Diagnostic, Index, SourceFile, project_rule

from ._functions import FUNCTIONS, describe
from ._report import copies
from ._shapes import shapes


@project_rule(
    "duplicate-component",
    group="duplication",
    languages=(TYPESCRIPT,),
    aliases=("TS-13",),
    facts=(FUNCTIONS.entries, shapes),
    clustered=True,
    markers=("eslint:sonarjs/no-identical-functions",),
)
def duplicate_component(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A React component or hook with the same structure as another.

    ## Why it matters
    Copies drift apart in look, behaviour and accessibility, and each must be mended by itself.

    ## Bad
    ```tsx src/Field.tsx
    export function Field({ label, required, children }) {
      return (
        <label className="field">
          <span>{label}{required && <b>*</b>}</span>
          {children}
        </label>
      );
    }
    ```
    ```tsx src/FormRow.tsx
    export function FormRow({ title, needed, children }) {
      return (
        <label className="field">
          <span>{title}{needed && <b>*</b>}</span>
          {children}
        </label>
      );
    }
    ```

    ## Good
    ```tsx src/FormRow.tsx
    export { Field as FormRow } from "./Field";
    ```

    ## Limits
    Judged as `duplicate-function` judges other functions, but in a larger component or hook the
    labels, styles and addresses may differ too, since they can become props. Icons, class
    components, and those that use different elements or hooks are left alone.
    """
    for function in FUNCTIONS.suspects(file):
        if function.entry.is_component:
            yield from copies(FUNCTIONS, function, describe)
