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

# The path, a type with {member} and {parameter}, what passes a value of it on, and its user.
TYPED = (
    (
        "shop/{}.py",
        "class Order:\n    def {member}(self{parameter}):\n        return 1\n",
        "from shop.order import Order as Made\n\n\ndef make() -> Made:\n    return Made()\n",
        "from shop.maker import make\n\nmake().total()\n",
        ", extra",
    ),
    (
        "web/{}.ts",
        "export interface Order {{ {member}: number{parameter} }}\n",
        'import { Order } from "./order";\nexport function send(order: Order): void {}\n',
        'import { send } from "./maker";\nsend({ total: 1 });\n',
        "; extra: string",
    ),
    (
        "src/{}.rs",
        "pub struct Order;\nimpl Order {{ pub fn {member}(&self{parameter}) {{}} }}\n",
        "pub fn make() -> crate::order::Order { crate::order::Order }\n",
        "pub fn run() { crate::maker::make().total(); }\n",
        ", extra: u8",
    ),
    (
        "go/{}.go",
        "package a\ntype Order struct{{}}\nfunc (o Order) {member}(_ int{parameter}) {{}}\n",
        "package a\nfunc make2() Order { return Order{} }\n",
        "package a\nfunc run() { make2().total(1) }\n",
        ", extra int",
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


@st.composite
def typed_histories(draw):
    """A type changes, and its user never names it."""
    path, declared, passed_on, user, extra = draw(st.sampled_from(TYPED))
    rest = START | {path.format("maker"): passed_on, path.format("user"): user}
    rest["src/lib.rs"] = "pub mod order;\npub mod maker;\npub mod user;\n"
    shapes = st.tuples(names, st.sampled_from(["", extra]))
    return [
        rest | {path.format("order"): declared.format(member=member, parameter=parameter)}
        for member, parameter in [("total", ""), *draw(st.lists(shapes, min_size=1, max_size=3))]
    ]
