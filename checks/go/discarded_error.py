import re
from collections.abc import Iterator

from vglint.api import GO, Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.languages.go.evaluator import Callee, callee, type_name
from vglint.languages.go.resolution import stdlib
from vglint.semantic.callees import Trait, has_trait

from ._drops import Drop, drops

_PRINTERS = re.compile(r"fmt\.Fprint\w*|io\.WriteString")
_FILES_AND_SOCKETS = re.compile(r"os\.File|net\.\w*Conn|crypto/tls\.Conn")
_DECODERS = re.compile(r".*\.(?:Unmarshal|Decode|Scan)$")


@project_rule(
    "discarded-error",
    group="go",
    languages=(GO,),
    aliases=("GO-01",),
    markers=("nolint:errcheck", "nosec:G104"),
    facts=(drops,),
    unsteady=True,
)
def discarded_error(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """An `error` result that is dropped, or assigned to `_`.

    ## Why it matters
    The program carries on as if the call had worked: with a file unwritten, or a zero in place of
    the value that it meant to parse.

    ## Bad
    ```go
    package shop

    import "os"

    func save(path string, data []byte) error {
        _ = os.WriteFile(path, data, 0o600)
        return nil
    }
    ```

    ## Good
    ```go
    package shop

    import "os"

    func save(path string, data []byte) error {
        return os.WriteFile(path, data, 0o600)
    }
    ```

    ## Limits
    It is a warning if the call stores or decodes data, or if its other result is used untested.
    It is a note for any other `_`, for clean-up such as `Close`, and on the way out of a failure.

    These are accepted: deferred calls; clean-up after a failure; printing, except to a file or
    socket; writers that cannot fail; writing an HTTP response; and a `_` with a comment on its
    line or above it. A dependency's functions are known only from vendor/ or the module cache.
    """
    for drop in file.fact(drops):
        called = callee(file, drop.function)
        if called and _loses_error(drop, called) and not _is_harmless(file, drop, called):
            origin = f"`{drop.label}`" if drop.label else "this call"
            fate = "dropped" if drop.blank is None else "assigned to `_`"
            yield Diagnostic(
                drop.span,
                f"the error from {origin} is {fate}",
                "return or handle it; if it cannot matter, assign it to `_` with a comment",
                severity=_level(drop, called.name),
                key=drop.label or "call",
            )


def _loses_error(drop: Drop, called: Callee) -> bool:
    return any(
        result == "error" and drop.blank in (None, position)
        for position, result in enumerate(called.results)
    )


def _is_harmless(file: SourceFile, drop: Drop, called: Callee) -> bool:
    name, writer = called.name, type_name(file, drop.writer) if drop.writer else ""
    if _PRINTERS.fullmatch(name):
        return not _FILES_AND_SOCKETS.fullmatch(writer)
    if name == "flag.FlagSet.Parse":
        return "flag.ContinueOnError" not in (file.index.read(file.path) or "")
    if name in ("encoding/json.Encoder.Encode", "encoding/binary.Write") and writer:
        name = f"{writer}.Write"
    is_clean_up = drop.is_leaving and has_trait(name, Trait.RELEASES)
    is_sure = has_trait(name, Trait.CANNOT_FAIL) or has_trait(drop.label, Trait.CANNOT_FAIL)
    return is_clean_up or is_sure or name == "net/http.ResponseWriter.Write"


def _level(drop: Drop, name: str) -> Severity:
    is_minor = has_trait(name, Trait.RELEASES, Trait.BEST_EFFORT, Trait.LOGS)
    if drop.is_leaving or drop.is_value_tested or is_minor:
        return Severity.NOTE
    if has_trait(name, Trait.STORES) or _DECODERS.match(name):
        return Severity.WARNING
    # The standard library's functions give a zero that code often wants, or fail only on a bug.
    is_standard = _is_standard(name)
    is_grave = not is_standard and (drop.blank is None or drop.keeps_a_value)
    return Severity.WARNING if is_grave else Severity.NOTE


def _is_standard(name: str) -> bool:
    folder, slash, rest = name.rpartition("/")
    return folder + slash + rest.partition(".")[0] in stdlib.table().packages
