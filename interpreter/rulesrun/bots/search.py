"""Information-set Monte Carlo search.

Every candidate move is tried in the same imagined worlds, with the same luck, so that the
difference between two moves is not drowned by the difference between two deals. After each round
the worse half is dropped (sequential halving). Below each candidate grows a tree of the bot's own
later moves, shared by all worlds; other players, and the bot beyond its tree, move at random.
A playout is cut short once it has gone a few times round the table and somebody has scored.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable

from attrs import define, field

from rulesrun.api.state import IllegalMove, State
from rulesrun.bots.objective import Objective, objective_of
from rulesrun.bots.seat import Seat
from rulesrun.bots.simple import imagined_worlds, shuffled
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording.moves import Move

DEFAULT_BUDGET = 100
_DECISIONS_AHEAD_PER_PLAYER = 6
_LONGEST_PLAYOUT = 120
_EXPLORATION = 0.5


@define
class _Node:
    visits: int = 0
    # How often the move was legal when its parent was reached, which differs between worlds.
    offers: int = 0
    total: float = 0.0
    children: dict[Move, _Node] = field(factory=dict)

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else -math.inf

    @property
    def promise(self) -> float:
        # No logarithm: its last digit differs between platforms, and so would the games.
        return self.mean + _EXPLORATION * math.sqrt(math.sqrt(self.offers) / self.visits)


class SmartBot:
    """`budget` is the most playouts for one decision."""

    def __init__(self, seed: int, budget: int = DEFAULT_BUDGET) -> None:
        self._random = random.Random(seed)
        self._budget = budget

    def choose(self, seat: Seat) -> Move:
        if len(seat.moves) == 1:
            return seat.moves[0]
        objective = objective_of(seat.game)
        left = self._budget
        candidates = shuffled(seat.moves, self._random)[:left]
        trees = {move: _Node() for move in candidates}
        while 1 < len(candidates) <= left:
            rounds = (len(candidates) - 1).bit_length()
            worlds = max(1, left // rounds // len(candidates))
            left -= worlds * len(candidates)
            for world, luck in imagined_worlds(seat, worlds, self._random):
                for move in candidates:
                    _play_out(objective, world, move, trees[move], random.Random(luck).random)
            candidates.sort(key=lambda move: -trees[move].mean)
            del candidates[max(1, min((len(candidates) + 1) // 2, left)) :]
        return candidates[0]


def _play_out(
    objective: Objective, world: State, move: Move, tree: _Node, roll: Callable[[], float]
) -> None:
    seat, players = world.current_player, world.game.players
    horizon = _DECISIONS_AHEAD_PER_PLAYER * players
    before = objective.standing(world)
    state, path = world.clone(), [tree]
    try:
        state.apply(move)
        for step in range(_LONGEST_PLAYOUT):
            if state.is_over:
                break
            if step >= horizon and step % players == 0 and objective.standing(state) != before:
                break
            moves, luck = state.legal_moves(), roll()
            if path[-1].visits and state.current_player == seat and len(moves) > 1:
                state.apply(_descend(path, moves, luck))
            else:
                state.apply(moves[int(luck * len(moves))])
    except (RulesError, IllegalMove):
        # An imagined world can be one that the rules never allowed for. It tells us nothing.
        return
    value = objective.value(state, seat)
    for node in path:
        node.visits += 1
        node.total += value


def _descend(path: list[_Node], moves: list[Move], luck: float) -> Move:
    children = path[-1].children
    untried = []
    for move in moves:
        if (child := children.get(move)) and child.visits:
            child.offers += 1
        else:
            untried.append(move)
    if untried:
        move = untried[int(luck * len(untried))]
        children[move] = _Node(offers=1)
    else:
        move = max(moves, key=lambda move: children[move].promise)
    path.append(children[move])
    return move
