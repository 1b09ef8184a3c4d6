import re
from collections.abc import Iterator

from vglint.api import GO, Diagnostic, Index, SourceFile, project_rule
from vglint.languages.go.evaluator import Callee, callee, type_name

from ._drops import Drop, drops

_HARMLESS = re.compile(
    # Documented never to fail.
    r"(?:bytes\.Buffer|strings\.Builder|hash\.Hash\d*|hash/maphash\.Hash|crypto/sha3\.\w+)\.Write\w*"
    r"|.*\.\w*(?:Hash|Hasher)\.Write|.*Builder\.Write(?:Byte|Rune|String)"
    r"|crypto/sha3\.SHAKE\.Read|(?:crypto|math)/rand\.(?:Rand\.)?Read|io\.Pipe\w+\.Close\w*"
    # Printing, and stepping back over what was just read.
    r"|fmt\.Print\w*|log\.(?:Logger\.)?Output|text/tabwriter\.Writer\.Flush"
    r"|(?:bufio|bytes|strings)\.\w+\.Unread\w+"
    # Nothing was written, so nothing can be lost.
    r"|io\.Read(?:Seek)?Closer\.Close|io/fs\.File\.Close|database/sql\.Rows\.Close"
    # The error is kept, and `Flush` or the rows' `Err` returns it.
    r"|bufio\.Writer\.Write\w*|github\.com/jackc/pgx/[\w/]+\.\w+\.Query"
    # The client has gone, so there is nobody to tell. A system call's `Call` always has an error.
    r"|net/http\.ResponseWriter\.Write|(?:syscall|golang\.org/x/sys/windows)\.(?:Lazy)?Proc\.Call"
    # It is given an error to keep, and hands the same one back.
    r"|.*\.(?:Add|Record|Set)Error"
)
_PRINTERS = re.compile(r"fmt\.Fprint\w*|io\.WriteString")
_FILES_AND_SOCKETS = re.compile(r"os\.File|net\.\w*Conn|crypto/tls\.Conn")
_STREAMS = ("os.Stdout.Write", "os.Stderr.Write")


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
    These are accepted: deferred calls; clean-up such as `Close` in a deferred function or after a
    failure; printing, except to a file or socket; closing a reader; writers that cannot fail;
    writing an HTTP response; and a `_` beside a comment that says the error does not matter. A
    dependency's functions are known only from vendor/ or the module cache. docs/resolution/go.md
    says which types are inferred.
    """
    for drop in file.fact(drops):
        called = callee(file, drop.function)
        if called and _loses_error(drop, called) and not _is_harmless(file, drop, called):
            yield _describe(drop)


def _loses_error(drop: Drop, called: Callee) -> bool:
    return any(
        result == "error" and drop.blank in (None, position)
        for position, result in enumerate(called.results)
    )


def _is_harmless(file: SourceFile, drop: Drop, called: Callee) -> bool:
    if _PRINTERS.fullmatch(called.name):
        return not (drop.writer and _FILES_AND_SOCKETS.fullmatch(type_name(file, drop.writer)))
    if called.name == "flag.FlagSet.Parse":
        return "flag.ContinueOnError" not in (file.index.read(file.path) or "")
    if called.name == "encoding/json.Encoder.Encode" and drop.writer:
        return type_name(file, drop.writer) == "net/http.ResponseWriter"
    if called.name == "encoding/binary.Write" and drop.writer:
        return bool(_HARMLESS.fullmatch(f"{type_name(file, drop.writer)}.Write"))
    return bool(_HARMLESS.fullmatch(called.name)) or drop.label.startswith(_STREAMS)


def _describe(drop: Drop) -> Diagnostic:
    origin = f"`{drop.label}`" if drop.label else "this call"
    if drop.blank is None:
        message = f"the error from {origin} is dropped"
        advice = "check it; if it cannot matter, assign it to `_` with a comment that says so"
    else:
        message = f"the error from {origin} is assigned to `_`"
        advice = "return or handle it; if it cannot matter, say `// ignored:` and why"
    return Diagnostic(drop.span, message, advice, key=drop.label or "call")
