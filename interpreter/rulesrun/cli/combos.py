"""`rulesrun combos FILE [CARD...]`: what one hand is worth, or every hand with its odds."""

from __future__ import annotations

import argparse

from rulesrun.api.hands import Hands, read_cards, table_named
from rulesrun.cli import common
from rulesrun.terminal import combos_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a rules file, or a bundled game's name")
    parser.add_argument("cards", metavar="CARD", nargs="*", help="the hand, like: Gem 2 Coin")
    parser.add_argument(
        "--size", type=common.positive, metavar="N", help="every hand of N cards, with its odds"
    )
    parser.add_argument("--table", metavar="NAME", help="which table of combos, if it has several")
    parser.add_argument("--exact", action="store_true", help="count every hand, however slow")
    parser.add_argument("--json", action="store_true", help="print JSON")
    common.add_game_flags(parser)


def run(args: argparse.Namespace) -> int:
    game = common.load_game(args.file, args)
    needs_one = args.table or args.size or args.json or not game.rules.scoring_tables
    tables = [table_named(game, args.table)] if needs_one else game.rules.scoring_tables
    held = read_cards(game, args.cards)
    if args.size:
        combos_report.show_every_hand(
            game, Hands(game, tables[0], held), args.size, args.json, args.exact
        )
    elif args.json and not args.cards:
        raise common.bad_call("There is no hand to value.", "Name its cards, or give `--size N`.")
    elif args.cards:
        for table in tables:
            combos_report.show_hand(Hands(game, table, held), args.json, is_named=len(tables) > 1)
    else:
        for table in tables:
            combos_report.show_recipes(table)
        print("Name some cards to value a hand, or give `--size N` for every hand and its odds.")
    return 0
