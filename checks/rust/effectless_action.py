from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Index, Options, SourceFile, project_rule

from ._effects import idle_actions


class ActionOptions(Options, frozen=True):
    allow: tuple[str, ...] = ()


@project_rule(
    "effectless-action",
    group="rust",
    languages=(RUST,),
    aliases=("RS-13",),
    options=ActionOptions,
    facts=(idle_actions,),
)
def effectless_action(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A function that is named for a change, reports success, and changes nothing.

    ## Why it matters
    Its caller, and then the user, is told that the work is done. A test of the result passes.

    ## Bad
    ```rust
    pub fn mark_done(tasks: &mut Tasks, id: u32) -> Result<String, Missing> {
        tasks.get(&id).ok_or(Missing)?;
        Ok(format!("task {id} is done"))
    }
    ```

    ## Good
    ```rust
    pub fn mark_done(tasks: &mut Tasks, id: u32) -> Result<String, Missing> {
        tasks.get_mut(&id).ok_or(Missing)?.done = true;
        Ok(format!("task {id} is done"))
    }
    ```

    ## Options
    | option | default | meaning |
    |---|---|---|
    | `allow` | none | names of functions to leave alone |

    The names in `.vibeguard-semantic-effect-allowlist` are added to `allow`.

    ## Limits
    The name begins with `add`, `cancel`, `complete`, `create`, `delete`, `insert`, `mark`,
    `persist`, `remove`, `save`, `set` or `update`, or ends in `_done`. Success is `Ok(())`, `true`,
    an HTTP status, or text such as "deleted"; a trait's method must give one of the last two.

    Any assignment counts as a change, even to a copy, and so does any call that is not known only
    to read, format or log. Not reported: a type such as `NoopStore`, code under `#[cfg]`, and a
    function with a comment in it that admits nothing.
    """
    for name, span in file.fact(idle_actions):
        if name not in file.options(ActionOptions).allow:
            yield Diagnostic(
                span,
                f"`{name}` reports success but changes nothing",
                "make the change before reporting it, or return an error until it is implemented",
            )
