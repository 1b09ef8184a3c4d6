"""Run a language server on standard input and output. An editor starts it; see docs/editors.md."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    from vglint.serve.lsp.server import serve

    serve()
    return 0
