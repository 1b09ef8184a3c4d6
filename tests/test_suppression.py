import pytest

from tests.samples import ANY, ANY_RULE, SWALLOW, SWALLOW_RULE

LINE = ANY.rstrip()


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        (f"{LINE} // vglint: ignore[any-abuse] untyped feed\n{ANY}", [2]),
        (f"// vglint: ignore[any-abuse] untyped feed\n{ANY}{ANY}", [3]),
        (f"// vglint: ignore[stub-body, any-abuse] a reason\n// that runs on\n{ANY}", []),
        (f"/* vglint: ignore[typescript] */\n{ANY}", []),
        (f"// vibeguard-disable-next-line TS-01 -- untyped feed\n{ANY}", []),
        (f"{ANY}{ANY}// vglint: ignore-file[any-abuse] legacy\n", []),
        (f"// vglint: ignore[stub-body]\n{ANY}", [2]),
        (f"// vglint: ignore[]\n{ANY}", [2]),
        (f"let a = 1; // vglint: ignore[any-abuse]\n{ANY}", [2]),
        (f"// vglint: ignore[any-abuse]\n\n{ANY}", [3]),
        (f'const text = "// vglint: ignore-file[any-abuse]";\n{ANY}', [2]),
        (f"// Never write vglint: ignore[any-abuse] here.\n{ANY}", [2]),
    ],
)
def test_comment_covers_only_what_it_names(repo, source, rows):
    repo.write({"rows.ts": source})
    assert repo.places(ANY_RULE) == [f"rows.ts:{row}" for row in rows]


def test_directive_may_follow_another_tools_comment(repo):
    comment = "Exception:  # type: ignore  # vglint: ignore[swallowed-error]"
    repo.write({"jobs.py": SWALLOW.replace("Exception:", comment)})
    assert repo.places(SWALLOW_RULE) == []
