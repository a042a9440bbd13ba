"""The engine's bots, asked for one move at a time."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.bots.seat import Seat, true_state
from rulesrun.engine.bots import players
from rulesrun.engine.bots.dice import new_dice
from rulesrun.engine.play import Play
from rulesrun.wording.moves import Move


class BuiltInBot:
    def __init__(self, mind_for: Callable[[Game], players.Mind], seed: int) -> None:
        self._mind_for, self._dice = mind_for, new_dice(seed)

    def choose(self, seat: Seat) -> Move:
        play, mind = true_state(seat).play, self._mind_for(seat.game)
        if not mind.budget:
            return seat.moves[players.at_random(play, self._dice)]
        if len(seat.moves) == 1:
            return seat.moves[0]
        # Not at the top, since a game between random bots should start quickly.
        from rulesrun.bots.compiling import fast
        from rulesrun.bots.objective import objective_of

        think, objective = fast(seat.game, players.think), objective_of(seat.game)
        thought = think(_without_record(play), mind, objective, self._dice)
        self._dice = thought.dice
        return seat.moves[thought.place]


def _without_record(play: Play) -> Play:
    """The record is most of what would be copied into compiled code."""
    return evolve(play, m=evolve(play.m, log=[]), table=play.table and evolve(play.table, log=[]))
