import json

import pytest

from tests.txtar import expand_tokens

PROJECT = {
    "shop/text.py": '''\
def slugify(
    value: str,
    limit: int = 60,
) -> str:
    """Turn a title into a URL key. Accents are dropped."""
    return value[:limit]


def _slug_cache(): ...
''',
    "tests/test_text.py": "def slugify(value): ...\n",
    "web/money.ts": """\
/**
 * Formats an amount for display.
 * @param cents whole cents
 */
export const formatCents = (cents: number): string => `${cents}`;
""",
    "queue/queue.go": """\
package queue

// Backoff doubles the delay with each retry.
func (q *Queue) Backoff(attempt int) (time.Duration, error) {
	return 0, nil
}
""",
    "src/lib.rs": """\
/// Reads one line of the ledger.
#[inline]
pub fn parse_entry(line: &str) -> Result<Entry, String> {
    read(line)
}
""",
}


def find(repo, *words):
    result = repo.vglint("find", "--output-format", "json", *words)
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.mark.parametrize(
    ("query", "signature", "documentation"),
    [
        ("slug", "def slugify(value: str, limit: int = 60) -> str", "Turn a title into a URL key."),
        (
            "url key",
            "def slugify(value: str, limit: int = 60) -> str",
            "Turn a title into a URL key.",
        ),
        (
            "formatting cents",
            "export const formatCents = (cents: number): string",
            "Formats an amount for display.",
        ),
        (
            "retries delay",
            "func (q *Queue) Backoff(attempt int) (time.Duration, error)",
            "Backoff doubles the delay with each retry.",
        ),
        (
            "parseEntries",
            "pub fn parse_entry(line: &str) -> Result<Entry, String>",
            "Reads one line of the ledger.",
        ),
    ],
)
def test_best_hit_comes_first(repo, query, signature, documentation):
    repo.write(PROJECT)
    best = find(repo, *query.split())[0]
    assert (best["signature"], best["documentation"]) == (signature, documentation)


def test_text_names_the_place_from_the_current_directory(repo, monkeypatch):
    repo.write(PROJECT)
    monkeypatch.chdir(repo.root / "web")
    lines = repo.vglint("find", "slugify", "--limit", "1").out.splitlines()
    assert lines[0] == "../shop/text.py:1: slugify"
    assert "raise --limit" in lines[-1]


def test_a_signature_keeps_type_parameters_that_span_lines(repo):
    repo.write(
        {"context.ts": "export class Context<\n  E = Env,\n  P = string,\n> {\n  env?: E;\n}\n"}
    )
    assert find(repo, "context")[0]["signature"] == "export class Context<E = Env, P = string>"


def test_no_match_is_said(repo):
    repo.write(PROJECT)
    assert find(repo, "invoice") == []
    assert "Nothing in the project matches" in repo.vglint("find", "invoice").out
    assert repo.vglint("find", "?!").status == 2


def test_secrets_and_control_characters_are_not_shown(repo):
    token = expand_tokens("ghp{{join}}_{{alnum:36}}")
    repo.write({"hub.py": f'def connect(token="{token}"):\n    """Connect \x1b[2J now."""\n'})
    shown = repo.vglint("find", "connect").out
    assert "def connect(" in shown
    assert token[8:] not in shown
    assert "\x1b" not in shown
