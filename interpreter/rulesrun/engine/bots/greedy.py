"""Follows each move as far as the next change of score, in a few imagined worlds."""

from __future__ import annotations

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
from rulesrun.engine.play import Play, apply, is_over
from rulesrun.subset import Fault

_DECISIONS_AHEAD_PER_PLAYER = 12
# A gain counts for this much less with each decision that it has to wait for.
_PATIENCE = 0.7


def choose(real: Play, places: list[int], objective: Objective, dice: Dice, worlds: int) -> int:
    candidates = shuffled_candidates(real, places, dice)
    gains, failures = [0.0] * len(candidates), 0
    steps = _DECISIONS_AHEAD_PER_PLAYER * real.m.program.seats
    before_world = subset.mark()
    while worlds and failures < FAILED_WORLDS_ALLOWED:
        for luck in dice_for_worlds(dice, worlds, failures):
            world = new_world(real, objective, luck, steps)
            if world is None:
                failures += 1
            else:
                worlds -= 1
                value_now = objective.value(world.play, world.play.m.asked)
                before_move = subset.mark()
                for index, candidate in enumerate(candidates):
                    gains[index] += _gain(objective, world, value_now, candidate)
                    subset.release(before_move)
        subset.release(before_world)
    return candidates[gains.index(max(gains))].place


def _gain(objective: Objective, world: World, value_now: float, candidate: Candidate) -> float:
    point, weight = subset.mark(), 1.0
    try:
        play = world.after(candidate)
        if play is None:
            return 0.0
        for step in range(len(world.rolls)):
            play = subset.tidy(point, play)
            if is_over(play) or objective.standing(play) != world.standing:
                break
            apply(play, pick(world.luck(step), len(play.m.options)))
            weight *= _PATIENCE
    except Fault:
        # An imagined world can be one that the rules never allowed for.
        return 0.0
    return weight * (objective.value(play, world.play.m.asked) - value_now)
