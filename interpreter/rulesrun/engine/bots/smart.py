"""Information-set Monte Carlo search.

Every candidate move is tried in the same imagined worlds, with the same luck, so that the
difference between two moves is not drowned by the difference between two deals. After each round
the worse half is dropped (sequential halving). Below each candidate grows a tree of the bot's own
later moves, shared by all worlds; other players, and the bot beyond its tree, move at random.
A playout is cut short once it has gone a few times round the table and somebody has scored.
"""

from __future__ import annotations

import math

from attrs import define

from rulesrun import subset
from rulesrun.engine.bots.dice import Dice, pick
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.bots.worlds import (
    FAILED_WORLDS_ALLOWED,
    Candidate,
    World,
    dice_for_worlds,
    new_world,
    shuffled_candidates,
)
from rulesrun.engine.machine import Machine
from rulesrun.engine.options import key_of
from rulesrun.engine.play import Play, apply, is_over
from rulesrun.subset import Fault

_DECISIONS_AHEAD_PER_PLAYER = 6
_LONGEST_PLAYOUT = 120
_EXPLORATION = 0.5


@define(eq=False)
class _Node:
    """A move. The moves that can follow it are a binary tree, ordered by key, under `child`."""

    key: int = 0
    visits: int = 0
    # How often the move was legal when its parent was reached, which differs between worlds.
    offers: int = 0
    total: float = 0.0
    child: _Node | None = None
    lower: _Node | None = None
    higher: _Node | None = None

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else -math.inf

    @property
    def promise(self) -> float:
        # No logarithm: its last digit differs between platforms, and so would the games.
        return self.mean + _EXPLORATION * math.sqrt(math.sqrt(self.offers) / self.visits)


@define(eq=False)
class _Trial:
    candidate: Candidate
    tree: _Node


def choose(real: Play, places: list[int], objective: Objective, dice: Dice, playouts: int) -> int:
    trials = [
        _Trial(found, _Node()) for found in shuffled_candidates(real, places, dice)[:playouts]
    ]
    # Nodes must outlast their two worlds, so are made before them. A playout takes one at most.
    spare: list[_Node] = []
    while 1 < len(trials) <= playouts:
        rounds = (len(trials) - 1).bit_length()
        worlds, failures = max(1, playouts // rounds // len(trials)), 0
        playouts -= worlds * len(trials)
        while worlds and failures < FAILED_WORLDS_ALLOWED:
            while len(spare) < 2 * len(trials):
                spare.append(_Node())
            before_world = subset.mark()
            for luck in dice_for_worlds(dice, worlds, failures):
                world = new_world(real, objective, luck, _LONGEST_PLAYOUT)
                if world is None:
                    failures += 1
                else:
                    worlds -= 1
                    before_move = subset.mark()
                    for trial in trials:
                        _play_out(objective, world, trial, spare)
                        subset.release(before_move)
            subset.release(before_world)
        trials.sort(key=lambda trial: -trial.tree.mean)
        del trials[max(1, min((len(trials) + 1) // 2, playouts)) :]
    return trials[0].candidate.place


def _play_out(objective: Objective, world: World, trial: _Trial, spare: list[_Node]) -> None:
    seat, players = world.play.m.asked, world.play.m.program.seats
    horizon = _DECISIONS_AHEAD_PER_PLAYER * players
    path, depth = [trial.tree] * (_LONGEST_PLAYOUT + 1), 0
    point = subset.mark()
    try:
        play = world.after(trial.candidate)
        if play is None:
            return
        for step in range(_LONGEST_PLAYOUT):
            play = subset.tidy(point, play)
            if is_over(play):
                break
            is_time_to_look = step >= horizon and step % players == 0
            if is_time_to_look and objective.standing(play) != world.standing:
                break
            m, luck = play.m, world.luck(step)
            if path[depth].visits and m.asked == seat and len(m.options) > 1:
                place = _best_or_untried(path[depth], m, luck)
                path[depth + 1] = _child_for(path[depth], key_of(m, m.options[place]), spare)
                depth += 1
            else:
                place = pick(luck, len(m.options))
            apply(play, place)
    except Fault:
        # An imagined world can be one that the rules never allowed for. It tells us nothing.
        return
    value = objective.value(play, seat)
    for level in range(depth + 1):
        path[level].visits += 1
        path[level].total += value


def _best_or_untried(parent: _Node, m: Machine, luck: float) -> int:
    untried: list[int] = []
    best, most = 0, -math.inf
    for place, option in enumerate(m.options):
        key, node = key_of(m, option), parent.child
        while node is not None and node.key != key:
            node = node.lower if key < node.key else node.higher
        if node is None or not node.visits:
            untried.append(place)
        else:
            node.offers += 1
            if not untried and (promise := node.promise) > most:
                best, most = place, promise
    return untried[pick(luck, len(untried))] if untried else best


def _child_for(parent: _Node, key: int, spare: list[_Node]) -> _Node:
    if parent.child is None:
        parent.child = _new_node(key, spare)
    node = parent.child
    while node.key != key:
        if key < node.key:
            node.lower = node.lower or _new_node(key, spare)
            node = node.lower
        else:
            node.higher = node.higher or _new_node(key, spare)
            node = node.higher
    return node


def _new_node(key: int, spare: list[_Node]) -> _Node:
    node = spare.pop()
    node.key, node.offers = key, 1
    return node
