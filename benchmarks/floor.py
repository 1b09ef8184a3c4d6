"""The floor: read and parse the listed files, and nothing else. Prints the CPU seconds.

Standard input has one `grammar<TAB>path` a line.
"""

import sys
import time
from pathlib import Path
from typing import cast

from tree_sitter_language_pack import SupportedLanguage, get_parser


def main() -> None:
    jobs = [line.rstrip("\n").split("\t") for line in sys.stdin]
    parsers = {name: get_parser(cast("SupportedLanguage", name)) for name in dict(jobs)}
    start = time.process_time()
    for grammar, path in jobs:
        parsers[grammar].parse(Path(path).read_bytes())
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
