"""The detector on any text, and the promise that a secret is never shown or stored."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.txtar import expand_tokens
from vglint.report.report import FORMATS
from vglint.secrets.detector import find_secrets
from vglint.secrets.secret import Standing

TOKENS = expand_tokens(
    "ghp_{{alnum:36}} github_pat_{{alnum:82}} glpat-{{alnum:20}} AKIA{{upper:16}} sk-{{alnum:48}}"
    " sk-proj-{{alnum:80}} sk-ant-api03-{{alnum:90}} AIza{{alnum:35}} ya29.{{alnum:80}}"
    " xoxb-{{digits:11}}-{{alnum:24}} sk_live_{{alnum:24}} npm_{{alnum:36}} pypi-AgE{{alnum:70}}"
    " hf_{{alnum:34}} SG.{{alnum:22}}.{{alnum:43}} SK{{hex:32}}"
).split()
PIECES = ["://", "a:b", "@", "eyJ", ".", "-----", "-----BEGIN PRIVATE KEY-----", "\n", "A1b" * 15]
TEXTS = st.lists(st.text() | st.sampled_from(PIECES)).map("".join)
BREAKS = st.sampled_from([" ", '"', "\n", "=", "\\n", "%20", "\x1b[0m", "é"])


@given(TEXTS, BREAKS, st.sampled_from(TOKENS), BREAKS, TEXTS)
def test_a_token_is_found_in_any_text(before, opening, token, closing, after):
    data = (before + opening + token + closing + after).encode()
    start = data.index(token.encode())
    assert any(
        one.start <= start and start + len(token) <= one.end and one.standing is Standing.ISSUED
        for one in find_secrets(data)
    )


@given(st.lists(st.binary() | st.sampled_from([*PIECES, *TOKENS]).map(str.encode)).map(b"".join))
def test_any_bytes_give_ordered_spans_inside_the_text(data):
    edges = [edge for one in find_secrets(data) for edge in (one.start, one.end)]
    assert [0, *edges, len(data)] == sorted([0, *edges, len(data)])


@pytest.mark.parametrize("output_format", FORMATS)
@pytest.mark.parametrize("selected", ["defer-in-loop", "defer-in-loop,hardcoded-secret"])
@pytest.mark.parametrize(
    "code",
    [
        'close("é", "ghp_SECRET")',
        'close("ghp_SECRET") // gitleaks:allow',
        'close("postgres://shop:SECRET@localhost/shop")',
        'close(Login{Password: "SECRET"})',
        'close("-----BEGIN PRIVATE KEY-----\\nSECRETSECRET")',
    ],
)
def test_a_secret_is_never_shown_or_stored(repo, output_format, selected, code):
    secret = expand_tokens("{{alnum:36}}")
    line = code.replace("SECRET", secret)
    repo.write({"app.go": f"package shop\n\nfunc run() {{\n\tfor {{\n\t\tdefer {line}\n\t}}\n}}\n"})
    for _cold_then_warm in range(2):
        result = repo.vglint("check", "--select", selected, "--output-format", output_format)
        assert "defer-in-loop" in result.out
        assert secret[:8] not in result.out + result.err
        assert secret[-8:] not in result.out + result.err
    written = [path for path in repo.root.parent.rglob("*") if path.is_file()]
    assert any("cache" in str(path.relative_to(repo.root.parent)) for path in written)
    assert [path.name for path in written if secret[:8].encode() in path.read_bytes()] == ["app.go"]


def test_a_token_that_a_recording_repeats_is_one_finding(repo):
    first, second = expand_tokens("ghp{{join}}_{{alnum:36}} ghp{{join}}_{{alnum:36}}").split()
    repo.write({"cassette.yaml": f"- url: /?key={first}\n" * 5 + f"- url: /?key={second}\n"})
    assert [one["location"]["row"] for one in repo.findings()] == [1, 6]
    assert first not in repo.vglint("check").out
