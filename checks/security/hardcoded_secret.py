import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from vglint.api import (
    CODE,
    NOT_PRODUCTION,
    TEXT,
    Diagnostic,
    Related,
    Role,
    Severity,
    Source,
    SourceFile,
    Span,
    file_rule,
    once,
    replace,
)
from vglint.secrets.detector import find_secrets
from vglint.secrets.secret import Secret, Standing
from vglint.secrets.texture import looks_random, mixes_classes
from vglint.syntax.outline import regions

from ._bindings import NamedSecret, bindings
from ._samples import is_sample
from ._values import Strength

_MASK_ONLY = "mask"
_ISSUED = "issued"
_MOST_REPEATS = 3
_UNKNOWN_SYNTAX = ("other", "unknown")
_ALLOWED = (
    r"pragma: ?(?:allow|white)list secret|gitleaks:allow|trufflehog:ignore"
    r"|(?:#|//) ?nosec\b(?![: ]*[BG]\d)|nosec\b.{0,60}\b(?:B10[5-7]|G101)"
    r"|(?:#|//).{0,60}(?<!not )\b(?:safe to (?:be )?(?:embed|commit|publish)|public by design)"
)
# Templates, descriptions of an API, and the settings of test runs: nothing here is deployed.
_SAMPLE_FILE = (
    r"(?i)(?:^|[/._-])(?:examples?|samples?|template|tmpl|dist|tests?|testing|e2e|ci|mocks?"
    r"|openapi|swagger|travis|schema)(?:[._-][^/]*)?$|(?:^|/)\.(?:github|circleci|devcontainer)/"
    # Go names its packages of test helpers like `httptest`.
    r"|(?<!la|at)(?<!con|pro)test/"
    r"|(?:^|[/._-])(?:test(?:s|ing)?|e2e|example|sample|dummy|fake|mock)[._-]?"
    r"(?:ca|cert(?:ificate)?|key|pki|ssl|tls)s?(?:/|\.(?:pem|key)$)"
)
# Local defaults and translations: only a value that no person would type is a secret here.
_LOCAL_FILE = (
    r"(?i)compose/?[^/]*\.ya?ml$|[/._-](?:dev|development|local)(?:\.\w+)?$"
    r"|(?:^|/)(?:seeds?[/._-]|(?:makefile|justfile|taskfile\.ya?ml)$)"
    r"|(?:^|/)(?:local|development)/.*\.ya?ml$|(?:^|/)(?:pyproject\.toml|setup\.cfg|tox\.ini)$"
    r"|(?:postman|insomnia|thunder[_-](?:client|tests)).*\.json$"
    r"|(?:^|/)(?:locales?|i18n|l10n|langs?|languages|messages|translations?)[/.]"
)
# The tests of such code need tokens that look real.
_MASKER = (
    r"(?i)redact|scrub|saniti[sz]|leak|secret.?(?:scan|detect)|(?:^|/)(?:detectors?|patterns)/"
)
_KIND_OF_KEY = r"rsa[_-]?\d{4}|(?<![a-z])p(?:256|384|521)|ed25519|ed448"
_KINDS_IN_A_TEST_SUITE = 3


def _by_path(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    if diagnostic.data == _ISSUED:
        return None if Role.TEST in file.roles and re.search(_MASKER, file.path) else diagnostic
    if diagnostic.data == _MASK_ONLY or re.search(_SAMPLE_FILE, file.path):
        return None
    if file.name.endswith((".pem", ".key")) and _is_among_test_keys(file):
        return replace(diagnostic, severity=Severity.NOTE)
    if diagnostic.data != Strength.RANDOM and re.search(_LOCAL_FILE, file.path):
        return None
    return diagnostic


def _is_among_test_keys(file: SourceFile) -> bool:
    """Only tests need keys of several kinds and sizes side by side."""
    names = " ".join(file.index.children(file.folder)).lower()
    return len(set(re.findall(_KIND_OF_KEY, names))) >= _KINDS_IN_A_TEST_SUITE


@file_rule(
    "hardcoded-secret",
    group="security",
    skip=Role.VENDORED,
    languages=(*CODE, TEXT),
    any_file=True,
    severity=Severity.ERROR,
    aliases=("SEC-02",),
    markers=("noqa:S105", "noqa:S106", "noqa:S107", "nolint:gosec"),
    refine=_by_path,
)
def hardcoded_secret(source: Source) -> Iterator[Diagnostic]:
    """A token, private key or password written into code or settings.

    ## Why it matters
    Everyone who can read the repository has the secret, and its history keeps it after the line
    is gone. A placeholder is no safer: as a fallback it becomes the real key, which anyone can
    guess, on the day that the variable is unset.

    ## Bad
    ```python
    import os

    SECRET_KEY = os.environ.get("SECRET_KEY", "your-secret-key")
    ```

    ## Good
    ```python
    import os

    SECRET_KEY = os.environ["SECRET_KEY"]
    ```

    ## Limits
    Every text file is searched for known shapes: tokens, private keys, registry logins, and
    passwords in URLs and connection strings. Names count only in code and settings.

    A provider's token is reported in tests, examples and comments too, but for the tests of a
    redactor or a scanner. Private keys, JWTs, passwords in URLs and literals under a secret's name
    are reported in production code and settings only, and not in templates such as `.env.example`
    or in CI settings. In Compose files, Makefiles, development settings, seeds, saved API requests,
    translations and code named for tests, only a random-looking value counts. In settings, an API
    key of `YOUR_KEY_HERE` is a blank for the user to fill.

    A plain word with no digit or sign in it is only a note.

    Documented dummies and keys that are public by design are not reported. Nor is a plain word
    that could be a label or the name of a setting, a secret that is built from pieces, or one that
    reaches its use through a variable with an innocent name. No token is tried against its service.

    A token that is labelled as an example of the regular expression before it is not reported, nor
    is a private key or JWT under a name such as `TEST_KEY`. A key file among keys of several
    kinds is a note. A secret that stands over three times in a file is reported once, with the
    other places.

    The value is masked in every excerpt, even where it is not reported. `# nosec`,
    `pragma: allowlist secret` and `gitleaks:allow` silence a line, and so does a comment that
    says "safe to commit" or "public by design".
    """
    if rest := source.rest:
        yield from _in_text(rest)
    yield from _in_text(source)


def _in_text(source: Source) -> Iterator[Diagnostic]:
    repeats = defaultdict(list)
    for found, value in _with_values(source):
        is_set_apart = found.waived or _is_set_apart(source, found)
        repeats[found.message, found.data, value, is_set_apart].append(found)
    for group in repeats.values():
        yield from _as_one(group) if len(group) > _MOST_REPEATS else group


def _with_values(source: Source) -> Iterator[tuple[Diagnostic, bytes]]:
    secrets = find_secrets(source.data)
    for secret in secrets:
        if secret.standing is not Standing.PUBLIC:
            yield _by_shape(source, secret), source.data[secret.start : secret.end]
    if source.dialect in _UNKNOWN_SYNTAX:  # A name tells too little there.
        return
    settled = [secret for secret in secrets if secret.standing is not Standing.DUMMY]
    for binding in bindings(source):
        before = bisect_left(settled, binding.end, key=lambda secret: secret.start)
        if not before or settled[before - 1].end <= binding.start:
            is_placeholder = binding.strength is Strength.PLACEHOLDER
            value = b"" if is_placeholder else source.data[binding.start : binding.end]
            yield _by_name(source, binding), value


def _is_set_apart(source: Source, found: Diagnostic) -> bool:
    """A repeat in an inline test must not stand for those in production code."""
    return any(one.first_row <= found.span.row <= one.last_row for one in regions(source))


def _as_one(group: list[Diagnostic]) -> Iterator[Diagnostic]:
    first, *rest = group
    yield replace(first, related=tuple(Related(one.span, "and here") for one in rest))
    yield from (replace(one, data=_MASK_ONLY) for one in rest)


def _by_shape(source: Source, secret: Secret) -> Diagnostic:
    span = source.span_between(secret.start, secret.end)
    is_issued = secret.standing is Standing.ISSUED
    is_dummy = secret.standing is Standing.DUMMY or is_sample(source, secret)
    is_password = secret.kind.startswith("password")
    if is_password and source.dialect in _UNKNOWN_SYNTAX:  # Manuals are full of made-up ones.
        is_dummy |= not looks_random(source.data[secret.start : secret.end].decode())
    grade = _ISSUED if is_issued else Strength.CHOSEN if is_password else Strength.RANDOM
    return Diagnostic(
        span,
        f"hardcoded {secret.kind}",
        "read it from the environment or a secret store, and revoke it if it was ever shared",
        skip=None if is_issued else NOT_PRODUCTION,
        secret=True,
        waived=_is_allowed(source, span),
        data=_MASK_ONLY if is_dummy else str(grade),
    )


def _by_name(source: Source, binding: NamedSecret) -> Diagnostic:
    span = source.span_between(binding.start, binding.end)
    what = "placeholder" if binding.strength is Strength.PLACEHOLDER else "hardcoded secret"
    # A name is shown only if it cannot be a secret itself.
    name = "this setting" if find_secrets(binding.name.encode()) else f"`{binding.name}`"
    if binding.is_fallback:
        message = f"{name} falls back to a {what}"
        fix = "remove the fallback, and fail at start-up when the variable is unset"
    else:
        message = f"{name} is given a {what}"
        fix = "read it from the environment or a secret store"
    return Diagnostic(
        span,
        message,
        fix,
        severity=None if _may_be_a_credential(source, binding) else Severity.NOTE,
        skip=NOT_PRODUCTION,
        secret=True,
        waived=_is_allowed(source, span),
        data=str(binding.strength),
    )


def _may_be_a_credential(source: Source, binding: NamedSecret) -> bool:
    """A plain word is far more often a label, a switch or a local default."""
    value = source.data[binding.start : binding.end].decode(errors="replace")
    return binding.strength is not Strength.CHOSEN or mixes_classes(value)


def _is_allowed(source: Source, span: Span) -> bool:
    """Other scanners' markers are plain text, so they work in files with no grammar too."""
    return not _allowed_rows(source).isdisjoint((span.row, span.end_row))


@once
def _allowed_rows(source: Source) -> set[int]:
    rows = set()
    for row, line in enumerate(source.lines, 1):
        if "allowlist nextline secret" in line:
            rows.add(row + 1)
        elif re.search(_ALLOWED, line):
            # gosec's marker may stand on a line of its own, above the code.
            rows.update((row, row + 1) if line.lstrip().startswith("//") else (row,))
    return rows
