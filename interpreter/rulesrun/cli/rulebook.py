"""`rulesrun rulebook`: a draft of the rules for the box, as a web page or a PDF."""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path

from rulesrun.api.game import Game, load
from rulesrun.check.sources import rules_for
from rulesrun.cli import common
from rulesrun.cli.card_flags import paper_name
from rulesrun.cli.documents import check_destination, write_document
from rulesrun.printing.sizes import PAPERS
from rulesrun.syntax.diagnostics import RulesError, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a rules file, or a bundled game")
    add(
        "-o",
        "--out",
        type=Path,
        metavar="OUT",
        help="a .html or .pdf file (default NAME-rulebook.html)",
    )
    common.add_game_flags(parser)
    add(
        "--whole", action="store_true", help="for a variant, all the rules and not just the changes"
    )
    add("--paper", type=paper_name, metavar="PAPER", help="for a PDF: A4 (the default) or Letter")


def run(args: argparse.Namespace) -> int:
    from rulesrun.rulebook.book import book_of
    from rulesrun.rulebook.differences import differences
    from rulesrun.rulebook.page import render

    game = common.load_game(rules_for(args.file), args)
    out = args.out or Path(f"{Path(game.sources.main).stem}-rulebook.html")
    is_pdf = out.suffix.lower() == ".pdf"
    if args.paper and not is_pdf:
        raise common.bad_call("`--paper` is for a PDF.", "Add: --out rulebook.pdf")
    check_destination(out, "rulebook", may_be_pdf=True)
    # The box holds enough for the fullest table.
    game = _for_players(game, args.players or game.player_counts[-1])
    base = None
    if game.merged.bases and not args.whole:
        base = _for_players(load(game.merged.bases[0]), game.players)
    book = differences(game, base) if base else book_of(game)
    if is_pdf:
        from rulesrun.printing.browser import opened_tab

        size = PAPERS[args.paper or "A4"]
        with opened_tab() as tab:
            tab.show(render(book, size))
            pdf = tab.pdf(size)
        write_document(out, "rulebook", pdf)
    else:
        write_document(out, "rulebook", render(book))
    print(printable(f"Wrote {out}: a draft, to be read over before it goes in the box."))
    if base:
        print(
            printable(
                f"It has only what differs from {base.title}. For all the rules, add --whole."
            )
        )
    return 0


def _for_players(game: Game, players: int) -> Game:
    """As it is, if it can't have that many."""
    with contextlib.suppress(RulesError):
        return game if players == game.players else game.with_settings(players)
    return game
