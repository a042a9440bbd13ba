"""What a bot is given, and what it must give back."""

from __future__ import annotations

from typing import Any, Protocol, cast

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.wording.moves import Move


class Seat:
    """One decision, as the deciding player knows it."""

    def __init__(self, state: State) -> None:
        self.__state = state
        self.game = cast(Game, state.game)
        self.number = state.current_player
        self.moves = state.legal_moves()

    def view(self) -> dict[str, Any]:
        """All that this seat knows, including cards that it saw earlier and can still follow."""
        return self.__state.view(self.number).to_dict()

    def imagine(self, seed: int) -> State:
        """A whole game, free to play on, that this seat can't tell from the real one."""
        return self.__state.resample(self.number, seed)


def true_state(seat: Seat) -> State:
    """For the built-in bots, which imagine worlds without leaving the engine."""
    state: State = vars(seat)["_Seat__state"]
    return state


class Bot(Protocol):
    """Made with one argument, `seed`, for its own random choices."""

    def choose(self, seat: Seat) -> Move: ...
