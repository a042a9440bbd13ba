"""The subcommands. Each is a module here with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import importlib

from rulesrun.cli import common

# Name: (module, summary). A module is imported only when its command runs.
COMMANDS = {
    "check": ("check", "report mistakes without playing"),
    "test": ("test", "run the game's tests, then random games"),
    "combos": ("combos", "value a hand, or every hand with its odds"),
    "replay": ("replay", "step through or resume a saved game"),
    "balance": ("balance", "give a verdict on seats, cards and strategies"),
    "tune": ("tune", "find the numbers that make a game fair"),
    "simulate": ("simulate", "count what happens in many games"),
    "compare": ("compare", "show what a variant changes"),
    "serve": ("serve", "play in a browser"),
    "share": ("share", "make one page that playtesters can play anywhere"),
    "new": ("new", "start a game or a variant"),
    "fmt": ("fmt", "tidy rules files"),
    "print": ("printing", "make cards to print and cut out"),
    "export": ("export", "make pictures for a print shop or a virtual table"),
    "rulebook": ("rulebook", "draft the rulebook for the box"),
    "lsp": ("lsp", "run the language server for an editor"),
    "completion": ("completion", "print a script for shell completion"),
}
PLAY = ("play", "play a game")


def parser_for(command: str | None) -> argparse.ArgumentParser:
    """The parser of a subcommand, or with None, of `rulesrun FILE`."""
    module_name, summary = COMMANDS[command] if command else PLAY
    module = importlib.import_module(f"rulesrun.cli.{module_name}")
    parser = argparse.ArgumentParser(f"rulesrun {command or ''}".strip(), description=summary)
    parser.register("action", None, common.StoreOnce)
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    return parser
