"""A match with someone in every seat, kept saved as it goes."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from rulesrun.api import saved
from rulesrun.api.keeping import SaveFile
from rulesrun.api.match import Match
from rulesrun.api.saved import PERSON
from rulesrun.api.state import IllegalMove
from rulesrun.bots.registry import USUAL_BOT, make_bot
from rulesrun.bots.seat import Seat
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, printable
from rulesrun.terminal.keyboard import is_at_terminal
from rulesrun.terminal.output import report
from rulesrun.wording.moves import Move

# Each save writes every move, so a runaway game between bots is saved less often.
_LONG_GAME = 1000
_SAVE_EVERY = 100


def usual_bot() -> str:
    """A script that types the answers is not kept waiting while `expert` learns."""
    return USUAL_BOT if is_at_terminal() else "smart"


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
        self._file = SaveFile(save_path) if save_path is not None else None
        # Whether the last attempt to save failed.
        self._is_behind = False
        self._extra = extra
        # With no one waiting, a game must follow from its seed.
        self.is_hurried = bool(self.people) and is_at_terminal()
        self._bots = {
            seat: make_bot(name, match.seed, seat, match.game, is_hurried=self.is_hurried)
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
            is_slow = count >= _LONG_GAME or self._is_behind
            if self.people or not is_slow or count % _SAVE_EVERY == 0 or match.state.is_over:
                self._keep_saved()

    def rewind(self, count: int) -> None:
        self.match = self.match.rewound(count)
        self._keep_saved()

    def _keep_saved(self) -> None:
        """A full disk must end neither the game nor the saving."""
        try:
            self.save()
        except UsageError as error:
            if not self._is_behind:
                elsewhere = " To choose another place, type: save FILE" if self.people else ""
                hint = f"I will keep trying.{elsewhere}"
                report([evolve(error.diagnostics[0], hint=hint)])
            self._is_behind = True

    def adopt_file(self) -> None:
        """Says that the game in the file is this one, so it needs no keeping."""
        if self._file:
            self._file.adopt()

    def save(self) -> None:
        if self._file:
            self._write(self._file)

    def save_as(self, path: str) -> None:
        file = self._file if self._file and path == self.save_path else SaveFile(path)
        self._write(file)
        self._file, self.save_path = file, path

    def finish_saving(self) -> None:
        """If the file still can't be written, another is used. Raises UsageError if that fails."""
        if not self._is_behind:
            return
        try:
            self.save()
        except UsageError:
            if not self._save_in_own_folder():
                raise

    def _write(self, file: SaveFile) -> None:
        if kept := file.write(saved.to_bytes(self.match, self.seats, self._extra)):
            _tell(f"The game that was in {file.path} is kept in {kept}")
        if self._is_behind:
            _tell(f"The game is now saved in {file.path}")
        self._is_behind = False

    def _save_in_own_folder(self) -> bool:
        import platformdirs

        title = re.sub(r"\W+", "-", self.game.title.lower()).strip("-")[:40]
        try:
            folder = platformdirs.user_state_dir("rulesrun", False, ensure_exists=True)
            self.save_as(os.path.join(folder, f"{title}-{self.match.seed}.json"))
        except (OSError, UsageError):
            return False
        return True

    def replay_command(self) -> str | None:
        """People's moves don't follow from the seed, so repeating them takes a saved game."""
        if (self.save_path is None or self._is_behind) and not self._save_in_own_folder():
            return None
        return command_line("replay", self.save_path)


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
