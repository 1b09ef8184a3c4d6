"""`vglint mcp`, through the SDK's own client."""

import asyncio
import os
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.txtar import expand_tokens

TEXT = 'def slugify(title):\n    """Turn a title into a URL."""\n    return title.lower()\n'
INVENTED = "import json\n\nDATA = json.parse('1')\n"


def replies(*calls):
    """The tools' names, and for each call whether it failed and its text."""

    async def talk():
        command = ["-P", "-m", "vglint", "mcp"]
        server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
        async with stdio_client(server, sys.__stderr__) as ends, ClientSession(*ends) as session:
            await session.initialize()
            names = [tool.name for tool in (await session.list_tools()).tools]
            results = [await session.call_tool(name, arguments) for name, arguments in calls]
        return names, [(one.is_error, one.content[0].text) for one in results]

    return asyncio.run(talk())


def test_each_tool_answers(repo):
    repo.commit({"text.py": TEXT, "old.py": INVENTED})
    repo.write({"new.py": INVENTED})
    expected = [
        ("find", {"words": "title to url"}, "text.py:1: slugify"),
        ("members", {"name": "pathlib.Path"}, "read_text("),
        ("check", {}, "new.py:3: error[phantom-symbol]"),
        ("check", {"base": "HEAD"}, "Checked 1 changed file: 1 error"),
        ("check", {"path": "old.py"}, "old.py:3: error[phantom-symbol]"),
        ("check", {"path": "a.py", "content": "from text import slug\n"}, "`slugify`"),
        ("preflight", {"paths": ["a.py"]}, "a.py: new"),
        ("rule", {"name": "stub-body"}, "# stub-body"),
    ]
    names, answers = replies(*(call[:2] for call in expected))
    assert names == ["find", "members", "check", "preflight", "rule"]
    for (*_, part), (is_error, text) in zip(expected, answers, strict=True):
        assert (is_error, part in text) == (False, True), text
    assert not (repo.root / "a.py").exists()


def test_replies_are_bounded_masked_and_keep_to_the_project(repo):
    token = expand_tokens("ghp_{{alnum:36}}")
    many = "".join(f"A{number} = missing{number}\n" for number in range(300))
    repo.write({"many.py": many, "keys.py": f'def login(token="{token}"):\n    return token\n'})
    (outside := repo.home / "private.py").write_text("def private_helper():\n    return 1\n")
    (repo.root / "link.py").symlink_to(outside)
    refused = [
        ("check", {"path": str(outside)}),
        ("check", {"path": "../home/private.py"}),
        ("check", {"path": "link.py"}),
        ("check", {"content": "A = 1\n"}),
        ("check", {"base": "--output=x"}),
        ("preflight", {"paths": [str(repo.home)]}),
        ("members", {"name": "../home/private"}),
        ("find", {"words": "a" * 10_000}),
        ("rule", {"name": "no-such-rule"}),
    ]
    answered = [
        ("check", {"path": "many.py"}),
        ("members", {"name": "os"}),
        ("members", {"name": "link"}),
        ("find", {"words": "login"}),
        ("find", {"words": "private helper"}),
        ("preflight", {"paths": ["keys.py"]}),
    ]
    _, answers = replies(*refused, *answered)
    assert [is_error for is_error, _ in answers] == [True] * len(refused) + [False] * len(answered)
    said = [text for _, text in answers]
    assert max(map(len, said)) < 6100
    assert [text for text in said if token in text or "private_helper" in text] == []
    assert "and 280 more" in said[len(refused)]


def test_without_the_sdk_it_says_what_to_install(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = repo.vglint("mcp")
    assert (result.status, "`mcp` extra" in result.err) == (2, True)
