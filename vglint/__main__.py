"""The entry point. A hook goes straight to its client: parsing arguments would double its time."""

import sys


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except KeyboardInterrupt:
        return 130


def _run(words: list[str]) -> int:
    if words[:1] == ["hook"] and words[1:] and not {"-h", "--help"} & set(words):
        from vglint.serve import client

        return client.main(words[1:])
    from vglint.cli import main as cli

    return cli.main(words)


if __name__ == "__main__":
    sys.exit(main())
