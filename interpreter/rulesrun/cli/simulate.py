"""`rulesrun simulate`: balance figures for one game."""

from __future__ import annotations

import argparse

from rulesrun.cli import studies
from rulesrun.lab.study import DEFAULT_SKILL_BOT, Study, Version, usual_skill_games
from rulesrun.lab.summary import summarise
from rulesrun.terminal import balance_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a rules file, or a bundled game's name")
    studies.add_flags(parser)
    parser.add_argument(
        "--skill-games",
        type=studies.whole,
        metavar="N",
        help="extra games of one good bot against random ones (default: a few, from 800 games up)",
    )
    parser.add_argument(
        "--skill-bot",
        default=DEFAULT_SKILL_BOT,
        metavar="BOT",
        help="the good bot (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    game = studies.load_for_seats(args.file, args)
    skill_games = args.skill_games
    if skill_games is None:
        skill_games = usual_skill_games(args.games, game.players)
    version = Version.of(game, args.seats, file=args.file)
    study = Study([version], args.games, args.seed, skill_games, args.skill_bot)
    return studies.conduct(study, args, summarise, balance_report.show_simulation)
