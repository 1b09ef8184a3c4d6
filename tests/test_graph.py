import json

from hypothesis import given
from hypothesis import strategies as st

from vglint.index.cycles import CycleGroups

PROJECT = {
    "shop/__init__.py": "",
    "shop/web/views.py": "import shop.core.orders\nimport shop.core.tax\n",
    "shop/core/orders.py": "import shop.core.tax\n\n\ndef show():\n    import shop.web.views\n",
    "shop/core/tax.py": "import shop.core.orders\n",
    "tests/test_tax.py": "import shop.core.tax\n",
}


def graph(repo, *flags):
    return json.loads(repo.vglint("graph", "--output-format", "json", *flags).out)


def test_by_file_marks_the_cycle(repo):
    repo.write(PROJECT)
    found = graph(repo, "--by", "file")
    assert found["cycles"] == [["shop/core/orders.py", "shop/core/tax.py"]]
    assert [edge["in_cycle"] for edge in found["edges"]] == [True, False, True, False, False]


def test_by_package_counts_imports_and_lazy_ones_close_no_cycle(repo):
    repo.write(PROJECT)
    found = graph(repo)
    assert found["cycles"] == []
    assert [tuple(edge.values()) for edge in found["edges"]] == [
        ("shop/core", "shop/web", 1, "lazy", False),
        ("shop/web", "shop/core", 2, "eager", False),
    ]
    assert "tests" in set(graph(repo, "--with-tests")["nodes"]) - set(found["nodes"])


def test_drawings_mark_cycles_and_keep_names_as_text(repo):
    repo.write(PROJECT | {'shop/a"];b.py': ""})
    mermaid = repo.vglint("graph", "--by", "file").out
    assert mermaid.count("==>") == 2
    assert '["shop/a#34;#93;#59;b.py"]' in mermaid
    dot = repo.vglint("graph", "--by", "file", "--output-format", "dot").out
    assert dot.count("class=cycle") == 4
    assert '"shop/a\\"];b.py";' in dot


@given(st.dictionaries(st.sampled_from("abcdefgh"), st.text("abcdefgh", max_size=3)))
def test_components_are_the_nodes_that_reach_each_other(edges):
    def reached(node):
        seen = {node}
        for _ in "abcdefgh":
            seen |= {successor for one in seen for successor in edges.get(one, "")}
        return seen

    components = CycleGroups(lambda node: edges.get(node, ""))
    for node in edges:
        assert components.around(node) == {one for one in reached(node) if node in reached(one)}
