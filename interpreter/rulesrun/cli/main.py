"""The `rulesrun` command. Each subcommand is a module here with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from rulesrun.check.sources import find_game
from rulesrun.cli import common
from rulesrun.syntax.diagnostics import RulesError, UsageError, did_you_mean

# Name: (module, summary). A module is imported only when its command runs.
COMMANDS = {
    "check": ("check", "report mistakes without playing"),
    "test": ("test", "run the game's tests, then random games"),
    "combos": ("combos", "value a hand, or every hand with its odds"),
    "replay": ("replay", "step through or resume a saved game"),
    "simulate": ("simulate", "measure how balanced a game is"),
    "compare": ("compare", "show what a variant changes"),
    "serve": ("serve", "play in a browser"),
    "new": ("new", "start a game or a variant"),
    "fmt": ("fmt", "tidy rules files"),
    "print": ("printing", "make cards to print and cut out"),
    "lsp": ("lsp", "run the language server for an editor"),
    "completion": ("completion", "print a script for shell completion"),
}
PLAY = ("play", "play a game")


def parser_for(command: str | None) -> argparse.ArgumentParser:
    """The parser of a subcommand, or with None, of `rulesrun FILE`."""
    module_name, summary = COMMANDS[command] if command else PLAY
    module = importlib.import_module(f"rulesrun.cli.{module_name}")
    parser = argparse.ArgumentParser(f"rulesrun {command or ''}".strip(), description=summary)
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The same seed gives the same bytes, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = _dispatch(words)
        sys.stdout.flush()
    except RulesError as error:
        common.report(error.diagnostics)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Otherwise Python complains again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _dispatch(words: list[str]) -> int:
    if not words or words[0] in ("-h", "--help", "help", "--version"):
        from rulesrun.cli import welcome

        return welcome.run(words)
    if words[0] == "play" and not os.path.isfile("play") and not os.path.isfile("play.rules"):
        words = words[1:] or ["--help"]
    is_mistyped = words[0].isalpha() and words[0] not in COMMANDS and not find_game(words[0])
    if is_mistyped and (hint := did_you_mean(words[0], COMMANDS)):
        raise common.bad_call(f"`{words[0]}` is neither a command nor a game.", hint)
    command = words[0] if words[0] in COMMANDS else None
    args = parser_for(command).parse_intermixed_args(words[1:] if command else words)
    status: int = args.run(args)
    return status
