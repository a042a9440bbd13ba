"""`rulesrun replay SAVED`: step through a saved game, or play on from it."""

from __future__ import annotations

import argparse
import re

from rulesrun.api import notes, saved
from rulesrun.api.match import Match
from rulesrun.api.saved import PERSON, SavedGame
from rulesrun.bots.registry import is_built_in
from rulesrun.cli import common
from rulesrun.cli.play import play_on, report_fault
from rulesrun.cli.seats import add_seat_flags, seats_for
from rulesrun.syntax.paths import is_same_file
from rulesrun.terminal import narration
from rulesrun.terminal.keyboard import is_at_terminal
from rulesrun.terminal.output import report
from rulesrun.terminal.seated_match import SeatedMatch
from rulesrun.wording.words import EVERYTHING, Viewer, player_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("saved", metavar="SAVED", help="a file made with --save")
    parser.add_argument("--resume", action="store_true", help="play on from the last move")
    parser.add_argument(
        "--as", dest="viewer", type=_seat, metavar="SEAT", help="see what one player saw, like P2"
    )
    parser.add_argument(
        "--browser", action="store_true", help="look through it at the browser table"
    )
    add_seat_flags(parser)


def _seat(text: str) -> int:
    if not re.fullmatch(r"[Pp]?[1-9][0-9]?", text):
        raise argparse.ArgumentTypeError(f"write a seat like P2, not {text!r}")
    return int(text.lstrip("Pp")) - 1


def run(args: argparse.Namespace) -> int:
    game = saved.load(args.saved)
    match = game.match
    if args.browser:
        return _in_browser(game, args)
    if args.viewer is not None and args.viewer >= match.game.players:
        players = narration.counted(match.game.players, "player")
        raise common.bad_call(f"This game has {players}, so no {player_name(args.viewer)}.")
    viewer: Viewer = EVERYTHING if args.show_all else args.viewer
    if args.resume and not match.state.is_over:
        return _resume(game, match, args)
    if is_at_terminal() and not args.json and not args.resume:
        from rulesrun.terminal.stepping import step_through

        if viewer is None and game.seats.count(PERSON) == 1:
            viewer = game.seats.index(PERSON)
        count = step_through(game, viewer, args.full)
        if count is None:
            return 0
        return _resume(game, match if count == len(match.moves) else match.rewound(count), args)
    if (args.seats or args.save) and not args.resume:
        raise common.bad_call("`--seats` and `--save` are for playing on.", "Add `--resume`.")
    return _narrate(game, narration.Narrator(match.game, viewer, args.json, args.full))


def _in_browser(game: SavedGame, args: argparse.Namespace) -> int:
    from rulesrun.cli.serve import show_saved_game

    others = (args.resume, args.viewer is not None, args.seats, args.save, args.show_all, args.full)
    if any(others):
        hint = "The page has its own controls for seats, views and playing on."
        raise common.bad_call("`--browser` takes no other flag but `--json`.", hint)
    if game.fault:
        report(game.fault.diagnostics)
    return show_saved_game(game, args.json)


def _narrate(game: SavedGame, narrator: narration.Narrator) -> int:
    state = game.match.state
    narrator.tell(narration.opening(game.match, game.seats))
    for note in notes.in_saved_game(game):
        is_last = note.after_move == len(game.match.moves)
        narrator.catch_up(state if is_last else game.match.rewound(note.after_move).state)
        narrator.tell_note(note)
    narrator.catch_up(state)
    if game.fault:
        return report_fault(game.fault, None)
    if state.is_over:
        narrator.tell_ending(state)
    else:
        text = "The saved game stops here, before the end. `--resume` plays on."
        narrator.tell({"kind": "paused", "player": None, "text": text})
    return 0


def _resume(game: SavedGame, match: Match, args: argparse.Namespace) -> int:
    seats = seats_for(args.seats, match.game.players) if args.seats else _trusted(game)
    # Playing on from an earlier point must not wipe out the moves that came after it.
    path = args.save or (args.saved if match is game.match else None)
    seated = SeatedMatch(match, seats, path, game.extra)
    if match is game.match and path and is_same_file(path, args.saved):
        seated.adopt_file()
    return play_on(seated, args, None, args.viewer)


def _trusted(game: SavedGame) -> list[str]:
    """Any other bot is Python to import, which only the person at the keyboard may ask for."""
    for seat, name in enumerate(game.seats):
        if name != PERSON and not is_built_in(name, game.match.game):
            raise common.bad_call(
                f"{player_name(seat)} was played by `{name[:60]}`, "
                "and I don't load a bot on the word of a saved file.",
                "Say who sits in each seat with `--seats`. Name that bot only if you trust it.",
            )
    return game.seats
