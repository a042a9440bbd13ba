"""`rulesrun FILE`: play at a terminal, or watch bots play."""

from __future__ import annotations

import argparse
import contextlib
import re
import sys
from collections.abc import Mapping

from rulesrun.api import saved
from rulesrun.api.game import Game, new_seed
from rulesrun.api.match import Match
from rulesrun.api.saved import PERSON
from rulesrun.cli import common
from rulesrun.cli.seats import add_seat_flags, seats_for
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import RulesError, UsageError, printable
from rulesrun.terminal import narration
from rulesrun.terminal.keyboard import is_at_terminal
from rulesrun.terminal.output import report
from rulesrun.terminal.seated_match import SeatedMatch
from rulesrun.wording.words import EVERYTHING, Viewer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a rules file, or a bundled game's name")
    common.add_game_flags(parser)
    parser.add_argument("--seed", type=_seed, metavar="N", help="deal the same cards again")
    add_seat_flags(parser)


def _seed(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,20}", text):
        raise argparse.ArgumentTypeError(f"{text[:30]!r} is not a whole number of up to 20 digits")
    return int(text)


def run(args: argparse.Namespace) -> int:
    _refuse_a_saved_game(args.file)
    names = args.seats or [PERSON if is_at_terminal() and not args.json else "random"]
    game = _load(args, len(names))
    seats = seats_for(names, game.players)
    seed = new_seed() if args.seed is None else args.seed
    flags = _setting_flags(game, seed, dict(args.set))
    command = command_line(args.file, *flags, "--seats", ",".join(seats))
    try:
        match = Match(game, seed)
    except RulesError as fault:
        return report_fault(fault, command)
    return play_on(SeatedMatch(match, seats, args.save), args, command)


def _load(args: argparse.Namespace, named: int) -> Game:
    """Without `--players`, a list of seats says how many play, if the game allows that many."""
    if named > 1 and not args.players:
        with contextlib.suppress(UsageError):
            return common.load_game(args.file, args, named)
    return common.load_game(args.file, args)


def play_on(
    seated: SeatedMatch, args: argparse.Namespace, command: str | None, viewer: Viewer = None
) -> int:
    """Plays to the end. `command` starts the same game again, if any does."""
    if seated.people and args.json:
        raise common.bad_call("`--json` is for games between bots.", "Take `you` out of `--seats`.")
    try:
        if seated.people:
            from rulesrun.terminal.dialogue import Dialogue

            return Dialogue(seated, args.show_all, args.full, command).run(args.save is not None)
        seated.save()
        viewer = EVERYTHING if args.show_all else viewer
        narration.narrate_bots(
            seated, narration.Narrator(seated.game, viewer, args.json, args.full)
        )
        seated.finish_saving()
    except UsageError:
        raise
    except RulesError as fault:
        follows_from_seed = command and not seated.people
        return report_fault(fault, command if follows_from_seed else seated.replay_command())
    return 0


def report_fault(fault: RulesError, command: str | None) -> int:
    sys.stdout.flush()
    report(fault.diagnostics)
    if command:
        print(printable(f"To repeat it: {command}"), file=sys.stderr)
    return 1


def _setting_flags(game: Game, seed: int, settings: Mapping[str, str]) -> list[object]:
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    return ["--players", game.players, "--seed", seed, *options]


def _refuse_a_saved_game(name: str) -> None:
    if saved.is_saved_game(name):
        hint = f"Open it with: {command_line('replay', name)}"
        raise common.bad_call(f"`{name}` is a saved game, not a rules file.", hint)
