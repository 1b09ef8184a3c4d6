"""The tables in `data/`."""

from functools import cache
from pathlib import Path


@cache
def data_table(name: str) -> dict[str, list[str]]:
    """A row is `key key: value value`, or keys alone."""
    table = {}
    for line in (
        (Path(__file__).parents[1] / "data" / f"{name}.txt").read_text("utf-8").splitlines()
    ):
        keys, _, values = line.partition("#")[0].partition(":")
        table.update(dict.fromkeys(keys.split(), values.split()))
    return table
