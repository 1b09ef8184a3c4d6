"""Components and notebooks: their code is read, and findings sit in the file as it is stored."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hooks import Agent, decision
from tests.txtar import expand_tokens
from vglint.model.span import Span
from vglint.syntax.components import read_component
from vglint.syntax.notebooks import Notebook

TOKEN = expand_tokens("ghp{{join}}_{{alnum:36}}")
WEB = {"package.json": '{"name": "web", "dependencies": {"vue": "^3", "svelte": "^5"}}'}


def notebook(*cells, kernel="python", **style):
    listed = [
        cell
        if isinstance(cell, dict)
        else {"cell_type": "code", "id": f"c{n}", "source": cell.splitlines(keepends=True)}
        for n, cell in enumerate(cells)
    ]
    document = {"cells": listed, "metadata": {"kernelspec": {"language": kernel}}, "nbformat": 4}
    return json.dumps(document, **{"indent": 1} | style)


def marked(repo, finding):
    line = (repo.root / finding["filename"]).read_text().split("\n")[finding["location"]["row"] - 1]
    return line[finding["location"]["column"] - 1 : finding["end_location"]["column"] - 1]


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}])
def test_a_notebooks_finding_is_on_the_name_and_gives_the_cell(repo, style):
    prose = {"cell_type": "markdown", "source": "# Café ☕"}
    repo.write({"a.ipynb": notebook(prose, "x = 1", 'print("é\\n😀", x, totl)', **style)})
    (finding,) = repo.findings()
    assert (finding["rule"], finding["cell"], marked(repo, finding)) == (
        "undefined-name",
        3,
        "totl",
    )
    assert "(cell 3)" in repo.vglint("check").out


def test_magics_and_redefinitions_are_no_mistakes(repo):
    cells = (
        "%matplotlib inline\n!pip install -q \\\n  shiny-plots\nimport os",
        "%pip install fancy-plots\nimport fancy_plots",
        "files = !ls\nfor name in files:\n    !cat {name}\n    display(name)\nos.path?",
        "%%bash\nif [ -f x ]; then echo $y; fi",
        "%%capture log\ntotal = (1\n  % 2\n  != 0)",
        "%time size = len(files)\ndef f(): return log, total, size",
        "def f(): return In, _",
    )
    repo.write({"requirements.txt": "pandas\n", "a.ipynb": notebook(*cells)})
    assert repo.findings() == []


def test_a_secret_in_an_output_is_found_and_never_shown(repo):
    cell = {"cell_type": "code", "source": "print(totl)", "outputs": [{"text": [TOKEN]}]}
    repo.write({"a.ipynb": notebook(cell, indent=None)})
    found = {one["rule"]: marked(repo, one) for one in repo.findings()}
    assert found == {"hardcoded-secret": TOKEN, "undefined-name": "totl"}
    assert TOKEN[8:20] not in repo.vglint("check").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cells": [', "not valid JSON"),
        ("[]", "format 4"),
        (notebook("x <- 1", kernel="R"), "kernel"),
    ],
)
def test_a_notebook_that_cannot_be_read_says_why(repo, text, cause):
    repo.write({"a.ipynb": text})
    (finding,) = repo.findings()
    assert finding["rule"] == "unread-file"
    assert cause in finding["message"]


def test_a_cell_edit_is_judged_before_and_after(repo):
    before = notebook("x = 1", "print(x)")
    repo.commit({"a.ipynb": before})
    agent, path = Agent(repo), str(repo.root / "a.ipynb")
    leak = agent.before(
        "NotebookEdit", notebook_path=path, cell_id="c0", new_source=f'x = "{TOKEN}"'
    )
    assert decision(leak) == "deny"
    repo.write({"a.ipynb": notebook("x = 1", "print(y)")})
    arguments = {"notebook_path": path, "cell_id": "c1", "new_source": "print(y)"}
    reply = agent.after("NotebookEdit", arguments, {"original_file": before})
    assert "a.ipynb cell 2: `y` is not defined" in str(reply)


COMPONENTS = {
    "a.vue": '<template>\n<p>é {{ x }}</p>\n</template>\n<script setup lang="ts" generic="T">\n'
    "const props = defineProps<{ row: T }>()\nconst x = totl\n</script>\n",
    "a.svelte": "<!-- <script>nothing</script> -->\n<script>\n  let n = $state(0);\n"
    "  $: twice = n * 2;\n  $: { $page.go(twice, totl) }\n</script>\n",
    "a.astro": "---\nconst { id } = Astro.props;\nif (!id) return totl;\n---\n"
    "<script is:inline>other()</script>\n",
}


@pytest.mark.parametrize("name", COMPONENTS)
def test_only_what_no_compiler_supplies_is_undefined(repo, name):
    repo.write(WEB | {name: COMPONENTS[name]})
    assert [(one["rule"], marked(repo, one)) for one in repo.findings()] == [
        ("undefined-name", "totl")
    ]


def test_a_rename_reaches_the_components_and_a_template_counts_as_a_use(repo):
    script = '<script setup>\nimport { price } from "./money"\n%s</script>\n<p>{{ %s }}</p>\n'
    repo.commit(
        WEB
        | {"money.js": "export const price = 1\n", "a.vue": script % ("", "price")}
        | {"b.vue": script % ("", "price"), "main.js": 'import "./b.vue"\n'}
    )
    added = "function shown() { return price }\nfunction idle() { return price }\n"
    repo.write({"money.js": "export const cost = 1\n", "b.vue": script % (added, "shown()")})
    found = [
        (one["rule"], one["filename"], marked(repo, one)) for one in repo.findings("--base", "HEAD")
    ]
    assert sorted(found) == [
        ("phantom-symbol", "a.vue", "price"),
        ("phantom-symbol", "b.vue", "price"),
        ("unwired-code", "b.vue", "idle"),
    ]


def test_the_closing_line_counts_other_languages(repo):
    repo.write({"a.py": "x = 1\n", "A.java": "class A {}\n", "b.rb": "puts 1\n"})
    assert "2 source files in languages that vglint does not read" in repo.vglint("check").out


PIECES = [
    "<script>",
    "</script>",
    '<script lang="ts">',
    "\n",
    "é",
    "<!--",
    "-->",
    "---",
    "<div>",
    "a",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["vue", "astro"]))
def test_every_character_of_a_component_keeps_its_place(text, kind):
    embedded = read_component(text, kind)
    rows = zip(*(one.split("\n") for one in (text, embedded.code, embedded.rest)), strict=True)
    for line, code, rest in rows:
        assert all(one in (code[at : at + 1], rest[at]) for at, one in enumerate(line))


@given(st.lists(st.text('a"\\\té😀 ', max_size=6), min_size=1, max_size=4), st.booleans())
def test_a_place_in_a_notebook_leads_back_to_its_text(lines, is_escaped):
    text = notebook("\n".join(f"#{line}@" for line in lines), ensure_ascii=is_escaped)
    for row, line in enumerate(lines, 1):
        span, cell = Notebook(text).place(Span(row, len(line) + 2, row, len(line) + 3))
        assert (text.split("\n")[span.row - 1][span.column - 1], cell) == ("@", 1)
