import re
from collections.abc import Iterator

from vglint.api import Diagnostic, Source, file_rule
from vglint.syntax.literals import Literal, Use, Way, literal_at, uses_of

from .._words import cue_offsets

_HOME_CUES = (b"/home/", b"/users/", b"\\users\\")
_DATABASE_CUES = (b'.db"', b".db'", b".db`", b".db?", b".sqlite", b".duckdb")
_HOME = r"(?:file://|sqlite:/+)?(/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+)([A-Za-z][\w.-]*)(.*)"
_NOBODY = (
    # Stand-ins, shared folders, and the accounts of images, services and CI.
    r"(?i)user(?:name)?\d*|me|you|your\w*|my\w*|name|foo|bar|example|test\w*|someone|x+|shared"
    r"|public|default|all|guest|app\w*|node|runner\w*|ubuntu|debian|ec2-user|admin\w*|vscode|git"
    r"|linuxbrew|jovyan|vagrant|circleci|travis|jenkins|docker|deploy\w*|www.*|web\w*|site|pi"
    r"|nonroot|postgres|coder|codespace|gitpod|sandbox|agent|worker|build\w*|service|daytona"
    r"|.*[_-]user|container\w*|project|workspace|data|airflow|hadoop|nextjs|bun|deno|dev\w*"
)
# What follows the user's name in a path and not in a route such as `/home/feed/latest`.
_ON_DISK = (
    r"(?i)/\.\w|\.\w{1,8}$|^/(?:projects?|code|src|dev|work\w*|repos?|git\w*|go|data\w*|bin|tmp"
    r"|documents|desktop|downloads|library|pictures|models|logs?|\w*venv|\w*conda\d?)(?:/|$)"
)
_WEB_FILE = r"\.(?:html?|php|aspx?|svg|png|jpe?g|webp|gif|css|mp4)$"
_FILE_CALL = r"(?i)(?:open|read|write|dir|load|save|file|path)\w*(?:::new)?$"
_NOT_A_LOCATION = r"(?i)placeholder|example|hint|help|route|href|url$|^to$|redirect|navigate"
_DATABASE = r"(\w[\w+]*:/*)?[\w~./\\-]{0,200}\w\.(?:db|sqlite3?|duckdb)(?:\?[\w=&%()-]*)?"
_OPENS_DATABASE = (
    r"(?i)(?:^|[.:_])(?:connect|open\w*|\w*database(?:sync)?(?:::new)?|create_\w*engine|establish)$"
)


@file_rule("hardcoded-path", group="residue", aliases=("U-11",))
def hardcoded_path(source: Source) -> Iterator[Diagnostic]:
    """A path into one person's home folder, or a database file named where it is opened.

    ## Why it matters
    A home path works on one machine. A database path written at the call gets written again at
    the next one, and two parts of the program end up with different files.

    ## Bad
    ```python
    import sqlite3

    connection = sqlite3.connect("data/orders.db")
    ```

    ## Good
    ```python
    import os
    import sqlite3

    DATABASE = os.environ.get("SHOP_DATABASE", "data/orders.db")
    connection = sqlite3.connect(DATABASE)
    ```

    ## Limits
    Only a literal that is a path as a whole counts, so prose and commands are not searched. The
    homes of service accounts, such as `/home/node`, are fine, and so is a path under `/home` that
    could be a route. A database path is fine once it has a name, or is joined to a folder.
    """
    for literal in _literals_with(source, *_HOME_CUES):
        if _is_personal(source, literal):
            yield Diagnostic(
                source.span(literal.node),
                "this path is in one user's home folder",
                "take it from a setting, or build it from the current user's home folder",
            )
    for literal in _literals_with(source, *_DATABASE_CUES):
        if re.fullmatch(_DATABASE, literal.text) and _is_opened_here(source, literal):
            yield Diagnostic(
                source.span(literal.node),
                "the database's path is written where it is opened",
                "take it from a setting, or from one named constant that all callers share",
            )


def _literals_with(source: Source, *cues: bytes) -> Iterator[Literal]:
    end = 0
    for offset in sorted(cue_offsets(source, *cues)):
        if offset >= end and (literal := literal_at(source, offset)):
            end = literal.end
            yield literal


def _is_personal(source: Source, literal: Literal) -> bool:
    match = re.fullmatch(_HOME, literal.text)
    if not match or re.fullmatch(_NOBODY, match[2]) or re.search(r"\.\.\.|^[^\\/]", match[3]):
        return False
    uses = list(uses_of(source, literal))
    if any(use.way is Way.COMPARED for use in uses):
        return False
    is_url = literal.text.startswith(("file:", "sqlite:"))
    if not is_url and any(re.search(_NOT_A_LOCATION, use.name) for use in uses):
        return False
    if match[1] != "/home/" and match[3]:
        return True
    if re.search(_ON_DISK, match[3]) and not re.search(_WEB_FILE, match[3]):
        return True
    return any(map(_is_about_files, uses))


def _is_about_files(use: Use) -> bool:
    # Routers have a `path` too.
    return use.name != "path" and bool(re.search(_FILE_CALL, use.name))


def _is_opened_here(source: Source, literal: Literal) -> bool:
    use = next(uses_of(source, literal), None)
    if use is None or use.way is not Way.ARGUMENT:
        return False
    return bool(re.search(_OPENS_DATABASE, use.name))
