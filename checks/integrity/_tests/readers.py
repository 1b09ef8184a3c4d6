"""The reader of each language's tests."""

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT

from . import go, python, rust, typescript

READERS = {PYTHON: python.READER, TYPESCRIPT: typescript.READER, GO: go.READER, RUST: rust.READER}
