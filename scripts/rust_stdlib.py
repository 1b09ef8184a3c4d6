"""Write vglint's table of the names in Rust's standard library.

    python -m scripts.rust_stdlib "$(rustc --print sysroot)/share/doc/rust/html"

The toolchain's own docs have a page for each item, unstable ones too, and list the re-exports.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.languages.rust.resolution.standard import CRATES, TABLE

# What these hold depends on the platform or on the edition, or is not shown.
_VARYING = re.compile(r"::(?:os|arch|simd|intrinsics|prelude|primitive|panicking|unicode)\b")
_HIDDEN = {"std": ["rt"], "std::collections": ["Bound"], "core": ["unicode"]}


def modules(docs: Path, crate: str) -> Iterator[tuple[str, str]]:
    for page in sorted((docs / crate).rglob("index.html")):
        module, text = "::".join(page.parent.relative_to(docs).parts), page.read_text("utf-8")
        is_redirect = 'http-equiv="refresh"' in text
        has_glob = re.search(r"<code>pub use [^\n]*?::\*;", text)
        if not (is_redirect or has_glob or _VARYING.search(module)):
            names = {*re.findall(r'id="reexport\.(\w+)', text), *_HIDDEN.get(module, ())}
            names.update(re.findall(r'href="(\w+)/index\.html"', text))
            pages = (one.name.split(".") for one in page.parent.glob("*.*.html"))
            names.update(name for kind, name, *_ in pages if kind != "keyword")
            yield module, " ".join(sorted(filter(str.isidentifier, names)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    docs = parser.parse_args().docs
    versions = re.findall(
        r'data-rustdoc-version="1\.(\d+)', (docs / "std/index.html").read_text("utf-8")
    )
    listed = {module: names for crate in CRATES for module, names in modules(docs, crate)}
    table = {"release": int(versions[0]), "modules": listed}
    TABLE.write_text(json.dumps(table, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
