"""`rulesrun lsp`: the language server, which an editor starts and talks to."""

from __future__ import annotations

import argparse
import logging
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
    from pygls.exceptions import JsonRpcException

    from rulesrun.editor.server import server

    # A refused rename is an answer, not a fault to log.
    handler = logging.StreamHandler()
    handler.addFilter(lambda log: not (log.exc_info and log.exc_info[0] is JsonRpcException))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    server.start_io()
    return 0
