"""A match with someone in every seat, kept saved as it goes."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rulesrun.api import saved
from rulesrun.api.game import Game
from rulesrun.api.match import Match
from rulesrun.api.saved import PERSON
from rulesrun.api.state import IllegalMove
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Seat
from rulesrun.cli import common
from rulesrun.runtime.moves import Move
from rulesrun.syntax.diagnostics import RulesError, UsageError, printable

# Each save writes every move, so a runaway game between bots is saved less often.
_LONG_GAME = 1000
_SAVE_EVERY = 100


def add_seat_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        type=_seat_names,
        metavar="NAMES",
        help="who sits in each seat, like you,random,smart; several of `you` share the screen",
    )
    parser.add_argument("--save", metavar="SAVED", help="save the game here after every move")
    parser.add_argument("--show-all", action="store_true", help="show the hidden cards too")
    parser.add_argument("--json", action="store_true", help="print the events as JSON lines")


def _seat_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(
            f"write a name for each seat, like you,smart, not {text!r}"
        )
    return [PERSON if name.lower() == PERSON else name for name in names]


def seats_for(names: list[str], players: int) -> list[str]:
    """The last name fills the seats that are left; after `you`, the smart bot does."""
    if len(names) > players:
        raise common.bad_call(
            f"`--seats` names {len(names)} seats, but there are only {players}.",
            "Give one name for each seat.",
        )
    return names + ["smart" if names[-1] == PERSON else names[-1]] * (players - len(names))


def is_at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def setting_flags(game: Game, seed: int, settings: Mapping[str, str]) -> list[object]:
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    return ["--players", game.players, "--seed", seed, *options]


class Sitting:
    def __init__(
        self,
        match: Match,
        seats: Sequence[str],
        save_path: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        self.match = match
        self.game = match.game
        self.seats = list(seats)
        self.people = [seat for seat, name in enumerate(seats) if name == PERSON]
        self.save_path = save_path
        self._extra = extra
        self._bots = {
            seat: make_bot(name, match.seed, seat)
            for seat, name in enumerate(seats)
            if name != PERSON
        }

    @property
    def is_bot_to_move(self) -> bool:
        return self.match.state.current_player in self._bots

    def play_bot(self) -> None:
        state = self.match.state
        seat = state.current_player
        move = self._bots[seat].choose(Seat(state))
        try:
            self.play(move)
        except IllegalMove as error:
            message = f"The bot `{self.seats[seat]}` chose a move that it can't make: {error}."
            raise common.bad_call(message, "Return one of `seat.moves`.") from None

    def play(self, move: Move | str) -> None:
        match = self.match
        try:
            match.play(match.state.current_player, move)
        finally:
            count = len(match.moves)
            if self.people or count < _LONG_GAME or count % _SAVE_EVERY == 0 or match.state.is_over:
                self._keep_saved()

    def rewind(self, count: int) -> None:
        self.match = self.match.rewound(count)
        self._keep_saved()

    def _keep_saved(self) -> None:
        try:
            self.save()
        except UsageError as error:
            if not self.people:
                raise
            # A full disk must not end people's game: they can still `save` it elsewhere.
            common.report(error.diagnostics)
            self.save_path = None

    def save(self) -> None:
        if self.save_path is not None:
            self.save_as(self.save_path)

    def save_as(self, path: str) -> None:
        saved.save(path, self.match, self.seats, self._extra)
        self.save_path = path

    def replay_command(self) -> str | None:
        """People's moves don't follow from the seed, so repeating them takes a saved game."""
        if self.save_path is None:
            import platformdirs

            title = re.sub(r"\W+", "-", self.game.title.lower()).strip("-")[:40]
            try:
                folder = platformdirs.user_state_dir("rulesrun", False, ensure_exists=True)
                self.save_as(os.path.join(folder, f"{title}-{self.match.seed}.json"))
            except (OSError, RulesError):
                return None
        return common.command_line("replay", self.save_path)


def report_fault(fault: RulesError, command: str | None) -> int:
    sys.stdout.flush()
    common.report(fault.diagnostics)
    if command:
        print(printable(f"To repeat it: {command}"), file=sys.stderr)
    return 1
