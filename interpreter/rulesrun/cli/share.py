"""`rulesrun share`: one page that plays the game, with nothing installed and no server."""

from __future__ import annotations

import argparse
from pathlib import Path

from rulesrun.api.saved import PERSON
from rulesrun.bots.registry import bot_names, is_built_in
from rulesrun.check.sources import rules_for
from rulesrun.cli import common
from rulesrun.cli.documents import check_destination, write_document
from rulesrun.cli.seats import seat_names
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a rules file, or a bundled game")
    add("-o", "--out", type=Path, metavar="OUT", help="an .html file (default NAME.html)")
    common.add_game_flags(parser)
    seats = "who sits where at first, like you,you,smart (default: you, bots)"
    add("--seats", type=seat_names, default=[PERSON], metavar="NAMES", help=seats)
    add("--seed", type=int, metavar="N", help="deal everyone the same first game")
    local = "put this copy of the npm package pyodide in the page, so that it needs no network"
    add("--pyodide", type=Path, metavar="FOLDER", help=local)


def run(args: argparse.Namespace) -> int:
    from rulesrun.sharing import pyodide
    from rulesrun.sharing.page import Invitation, page_for
    from rulesrun.table.seating import seated

    game = common.load_game(rules_for(args.file), args)
    for name in args.seats:
        if name != PERSON and not is_built_in(name, game):
            hint = f"A seat is for you, which is a person, or for {', '.join(bot_names(game))}."
            raise common.bad_call(f"A shared page can't seat `{name}`.", hint)
    seated(args.seats, game)
    out = args.out or Path(f"{Path(game.sources.main).stem}.html")
    check_destination(out, "share")
    python = pyodide.local_copy(args.pyodide) if args.pyodide else None
    page = page_for(game, Invitation(args.seats, dict(args.set), args.seed), python)
    size = write_document(out, "share", page)
    print(printable(f"Wrote {out} ({size / 1e6:.1f} MB). Send it, or put it on any web site."))
    if python:
        print("It needs no network.")
    else:
        print("It downloads Python when first opened. To put that in the page, see --pyodide.")
    print(f"Open a game that a playtester sends back with: {command_line('replay', 'FILE.json')}")
    return 0
