"""Write vglint's table of JavaScript's globals and built-in types, and of Node's modules.

    npm install --prefix NEW typescript@6 globals @types/node
    npm install --prefix OLD @types/node@18
    python -m scripts.js_platform NEW OLD

An old release of Node's types keeps the names that have since been removed.
"""

import argparse
import json
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from scripts.tables import compact
from vglint.languages.registry import source_of
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.declarations import declarations
from vglint.languages.typescript.types.platform import DESCRIBED, TABLE
from vglint.semantic.terms import UNKNOWN, Declaration, Op, Term
from vglint.syntax.dialects import DIALECTS

_RUNTIMES = (
    "builtin browser node commonjs amd worker serviceworker sharedWorker audioWorklet paintWorklet"
    " webextensions bunBuiltin denoBuiltin greasemonkey jquery react-native webpack svelte vue"
)
_TEST_RUNNERS = "jest mocha jasmine vitest"
# These come from the types of frameworks, or from the language's grammar.
_OTHERS = "arguments import JSX React const intrinsic bigint undefined Cypress cy QUnit"
# What they hold depends on the platform, or on the code that has run.
_VARYING_MODULES = ("process", "constants", "module", "cluster", "console", "domain", "repl")


def listed(names: Iterable[str]) -> str:
    return " ".join(sorted({name for name in names if name.replace("$", "_").isidentifier()}))


def pruned_term(term: Term) -> Term:
    """Without the types that the table leaves out."""
    parts = tuple(map(pruned_term, term.parts))
    is_foreign = term.op is Op.NAME and keys.plain(term.name) not in DESCRIBED
    if is_foreign or term.op is Op.INLINE or parts[:1] == (UNKNOWN,):
        return UNKNOWN
    return replace(term, parts=parts)


def pruned(declaration: Declaration) -> Declaration:
    """Parameters go, since each runtime's types add overloads. So do repeats among the rest."""
    return replace(
        declaration,
        term=pruned_term(declaration.term),
        parameters=None,
        members=tuple(dict.fromkeys(map(pruned, declaration.members))),
        bases=tuple(map(pruned_term, declaration.bases)),
        # An index signature of these is for numbers.
        is_open=False,
    )


def built_in_types(library: Path) -> dict[str, Declaration]:
    paths = [library / "lib.es5.d.ts", *sorted(library.glob("lib.es[2n]*.d.ts"))]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    # A file that is a module has its globals in a block.
    opened = (text.replace("export {};", "") for text in texts)
    whole = "\n".join(_unwrapped(text) for text in opened)
    found = declarations(source_of(whole, DIALECTS["d.ts"])).by_key
    return {
        key: pruned(one)
        for key, one in sorted(found.items())
        if key.removeprefix(keys.TYPE) in DESCRIBED
    }


def _unwrapped(text: str) -> str:
    before, block, inside = text.partition("\ndeclare global {")
    return before + inside.rpartition("}")[0] if block else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("older", nargs="*")
    options = parser.parse_args()
    command = [
        "node",
        "--no-warnings",
        str(Path(__file__).with_suffix(".cjs")),
        str(options.folder),
    ]
    declared = json.loads(subprocess.check_output([*command, *options.older]))
    environments = declared["environments"]
    standard = {name for one in _RUNTIMES.split() for name in environments[one]}
    standard.update(declared["globals"], _OTHERS.split())
    tests = {name for one in _TEST_RUNNERS.split() for name in environments[one]} - standard
    types = built_in_types(options.folder / "node_modules/typescript/lib")
    for name, running in declared["members"].items():
        one = types[keys.TYPE + name]
        legacy = sorted(set(running).difference(member.name for member in one.members))
        types[keys.TYPE + name] = replace(one, members=(*one.members, *map(Declaration, legacy)))
    sections: dict[str, Mapping[str, object]] = {
        "globals": {"standard": listed(standard), "tests": listed(tests)},
        "modules": {
            name: listed(names)
            for name, names in sorted(declared["modules"].items())
            if name not in _VARYING_MODULES
        },
        "declarations": types,
    }
    blocks = (
        f'"{title}":{{\n'
        + ",\n".join(f'"{key}":{compact(one)}' for key, one in rows.items())
        + "\n}"
        for title, rows in sections.items()
    )
    TABLE.write_text("{" + ",\n".join(blocks) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
