"""A match with someone in every seat, kept saved as it goes."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rulesrun.api import saved
from rulesrun.api.match import Match
from rulesrun.api.saved import PERSON
from rulesrun.api.state import IllegalMove
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Seat
from rulesrun.runtime.moves import Move
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError
from rulesrun.terminal.output import report

# Each save writes every move, so a runaway game between bots is saved less often.
_LONG_GAME = 1000
_SAVE_EVERY = 100


class SeatedMatch:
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
            raise UsageError(Diagnostic(message, None, "Return one of `seat.moves`.")) from None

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
            report(error.diagnostics)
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
        return command_line("replay", self.save_path)
