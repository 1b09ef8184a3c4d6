"""Random histories of a small four-language project, for property tests."""

from hypothesis import strategies as st

MODULES = ("cart", "tax", "fees")
NAMES = ("total", "rate")
MANIFESTS = {
    "pyproject.toml": ('[project]\nname = "shop"\ndependencies = [{}]\n', '"left"'),
    "package.json": ('{{"name": "shop", "dependencies": {{{}}}}}\n', '"left": "1"'),
    "go.mod": ("module example.com/shop\n\ngo 1.22\n{}\n", "require example.org/left v1.0.0"),
    "Cargo.toml": (
        '[package]\nname = "shop"\nedition = "2021"\n[dependencies]\n{}\n',
        'left = "1"',
    ),
}
START = {path: template.format("") for path, (template, _) in MANIFESTS.items()} | {
    "shop/__init__.py": "",
    "src/lib.rs": "".join(f"pub mod {module};\n" for module in MODULES),
}
PYTHON_BODY = """
def {name}(rows, limit):
    kept = [row.strip().lower() for row in rows if row and not row.startswith("#")]
    kept.sort(key=len, reverse=True)
    if len(kept) > limit:
        kept = kept[:limit]
    return ", ".join(kept) or "nothing"
"""
# The path, then the text of: the file's head, a use, a re-export, a package's import, a definition.
LANGUAGES = (
    (
        "shop/{module}.py",
        "",
        "from shop.{module} import {name}\n",
        "from shop.{module} import *\n",
        "import left\n",
        PYTHON_BODY,
    ),
    (
        "web/{module}.ts",
        "",
        'import {{ {name} as {module}_{name} }} from "./{module}";\nuse({module}_{name});\n',
        'export * from "./{module}";\n',
        'import "left";\n',
        "export const {name} = (row: any) => row;\n",
    ),
    (
        "src/{module}.rs",
        "",
        "use crate::{module}::{name} as {module}_{name};\n",
        "pub use crate::{module}::*;\n",
        "use left::Thing;\n",
        "pub fn {name}(raw: &str) -> u8 {{\n    raw.parse().unwrap()\n}}\n",
    ),
    (
        "go/{module}/{module}.go",
        "package {module}\n",
        'import "example.com/shop/go/{module}"\nfunc init() {{ {module}.F{name}() }}\n',
        "",
        'import _ "example.org/left"\n',
        "func F{name}() error {{ return check() }}\n",
    ),
)

modules, names = st.sampled_from(MODULES), st.sampled_from(NAMES)


@st.composite
def source_file(draw, language):
    path, head, use, reexport, package, definition = language
    module = draw(modules)
    others = st.sampled_from([other for other in MODULES if other != module])
    text = head.format(module=module) + draw(st.sampled_from(["", package]))
    for template in draw(st.lists(st.sampled_from([use, reexport]), max_size=2, unique=True)):
        text += template.format(module=draw(others), name=draw(names))
    text += "".join(definition.format(name=name) for name in draw(st.lists(names, unique=True)))
    return path.format(module=module), text


@st.composite
def histories(draw):
    """Whole trees, each an edit, rename, deletion or change of manifest away from the last."""
    language = draw(st.sampled_from(LANGUAGES))
    trees = [START | dict(draw(st.lists(source_file(language), min_size=3, max_size=6)))]
    for step in draw(st.lists(st.sampled_from("eerdm"), min_size=2, max_size=5)):
        tree = dict(trees[-1])
        path, text = draw(source_file(language))
        if step == "e":
            tree[path] = text
        elif step == "m":
            path = draw(st.sampled_from(sorted(MANIFESTS)))
            template, dependency = MANIFESTS[path]
            tree[path] = template.format("" if "left" in tree[path] else dependency)
        elif (text := tree.pop(path, None)) and step == "r":
            tree[language[0].format(module=draw(modules))] = text
        trees.append(tree)
    return trees
