"""`rulesrun lsp`: the language server, which an editor starts and talks to."""

from __future__ import annotations

import argparse
import sys

from rulesrun.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="changes nothing, but some editors pass it"
    )


def run(args: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        hint = 'The manual\'s page "Editors" says how to set one up.'
        raise common.bad_call("This command is for an editor to run, not a person.", hint)
    from rulesrun.editor.server import serve

    return 0 if serve() else 1
