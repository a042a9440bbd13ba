"""The two cheap bots."""

from __future__ import annotations

import random
from collections.abc import Iterator

from rulesrun.api.state import IllegalMove, State
from rulesrun.bots.objective import Objective, objective_of
from rulesrun.bots.seat import Seat
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording.moves import Move

_DECISIONS_AHEAD_PER_PLAYER = 12
# A gain counts for this much less with each decision that it has to wait for.
_PATIENCE = 0.7
_FAILED_WORLDS_ALLOWED = 5


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._roll = random.Random(seed).random

    def choose(self, seat: Seat) -> Move:
        return seat.moves[int(self._roll() * len(seat.moves))]


class GreedyBot:
    """Follows each move as far as the next change of score, in `budget` imagined worlds."""

    def __init__(self, seed: int, budget: int = 2) -> None:
        self._random = random.Random(seed)
        self._budget = budget

    def choose(self, seat: Seat) -> Move:
        if len(seat.moves) == 1:
            return seat.moves[0]
        objective = objective_of(seat.game)
        gains = dict.fromkeys(shuffled(seat.moves, self._random), 0.0)
        for world, luck in imagined_worlds(seat, self._budget, self._random):
            for move in gains:
                gains[move] += _gain(objective, world, move, random.Random(luck))
        return max(gains, key=gains.__getitem__)


def shuffled(moves: list[Move], rng: random.Random) -> list[Move]:
    """Uses `random()` alone, the one method whose results Python promises never to change."""
    return sorted(moves, key=lambda _: rng.random())


def imagined_worlds(seat: Seat, count: int, rng: random.Random) -> Iterator[tuple[State, int]]:
    """Worlds that fit what the seat knows, each with a seed for the moves made in it."""
    failures = 0
    while count and failures < _FAILED_WORLDS_ALLOWED:
        seed = int(rng.random() * 2**53)
        try:
            world = seat.imagine(seed)
        except RulesError:
            failures += 1
            continue
        count -= 1
        yield world, seed


def _gain(objective: Objective, world: State, move: Move, rng: random.Random) -> float:
    seat, before = world.current_player, objective.standing(world)
    state, weight = world.clone(), 1.0
    try:
        state.apply(move)
        for _ in range(_DECISIONS_AHEAD_PER_PLAYER * world.game.players):
            if state.is_over or objective.standing(state) != before:
                break
            moves = state.legal_moves()
            state.apply(moves[int(rng.random() * len(moves))])
            weight *= _PATIENCE
    except (RulesError, IllegalMove):
        # An imagined world can be one that the rules never allowed for.
        return 0.0
    return weight * (objective.value(state, seat) - objective.value(world, seat))
