"""Tries the moves that instinct likes best in imagined worlds, where every seat plays by instinct.

As in `smart`, all moves meet the same worlds and luck, and the worse half is dropped after each
round. A playout stops after a few turns, and the learnt appraisal says how it would have ended.
"""

from __future__ import annotations

import math

from attrs import define

from rulesrun import subset
from rulesrun.engine import chance
from rulesrun.engine.bots.dice import FRACTIONS, Dice, pick, roll
from rulesrun.engine.bots.expert.features import drawn, shares
from rulesrun.engine.bots.expert.instinct import glance
from rulesrun.engine.bots.expert.prospects import appraise, result
from rulesrun.engine.bots.expert.senses import Lessons
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.bots.worlds import imagined
from rulesrun.engine.options import key_of, place_of_key
from rulesrun.engine.play import Play, apply, is_over
from rulesrun.engine.tables import ABSENT
from rulesrun.subset import Fault, Unsigned, clone

_NOT_OFFERED = -1000.0
# How much more surely than in practice a seat follows its instinct.
_SURENESS = 2.0
# With one playout, how far below the best a move's instinct may be and still be tried.
_LEEWAY = 2.0
# What instinct counts for beside the playouts.
_HEED = 0.3
_DECISIONS_FOR_EACH_SEAT = 3


@define(eq=False)
class _Trial:
    place: int
    key: int
    instinct: float
    # What its playouts have gained over those of the other moves in the same worlds.
    gain: float = 0.0
    last: float = 0.0


def choose(
    real: Play, places: list[int], lessons: Lessons, objective: Objective, dice: Dice, playouts: int
) -> int:
    """One of `places`. Even instinct looks at an imagined world, so it can't use a hidden card."""
    luck: Unsigned = int(roll(dice) * FRACTIONS)
    trials = [_Trial(p, key_of(real.m, real.m.options[p]), _NOT_OFFERED) for p in places]
    world = imagined(real, luck)
    if world is None:
        return places[pick(roll(dice), len(places))]
    scores = glance(world, lessons, objective, False).scores
    for trial in trials:
        if (place := _place_in(world, trial)) != ABSENT:
            trial.instinct = scores[place]
    chances = shares([trial.instinct for trial in trials], _SURENESS)
    if playouts < 2:
        return places[drawn(chances, roll(dice))]
    trials.sort(key=lambda trial: -trial.instinct)
    del trials[max(2, int(math.sqrt(playouts))) :]
    least = trials[0].instinct - _LEEWAY * math.sqrt(math.sqrt(playouts))
    trials = [trial for trial in trials if trial.instinct >= least]
    heed, tried = _HEED * lessons.stake, 0
    while 1 < len(trials) <= playouts:
        worlds = max(1, playouts // (len(trials) - 1).bit_length() // len(trials))
        playouts -= worlds * len(trials)
        point = subset.mark()
        for _ in range(worlds):
            luck, tried = chance.branch(luck, 0), tried + 1
            _try_all(imagined(real, luck), trials, lessons, objective, luck)
            subset.release(point)
        weight = heed * math.sqrt(math.sqrt(tried))
        trials.sort(key=lambda trial: -trial.gain - weight * trial.instinct)
        del trials[(len(trials) + 1) // 2 :]
    return trials[0].place


def _place_in(world: Play, trial: _Trial) -> int:
    m = world.m
    if trial.place < len(m.options) and key_of(m, m.options[trial.place]) == trial.key:
        return trial.place
    return place_of_key(m, trial.key)


def _try_all(
    world: Play | None, trials: list[_Trial], lessons: Lessons, objective: Objective, luck: Unsigned
) -> None:
    """A world in which one of the moves can't be played out counts for none of them."""
    if world is None:
        return
    point = subset.mark()
    for trial in trials:
        place = _place_in(world, trial)
        if place == ABSENT:
            return
        try:
            trial.last = _play_out(world, place, lessons, objective, luck)
        except Fault:
            return
        subset.release(point)
    for trial in trials:
        trial.gain += trial.last - trials[0].last


def _play_out(
    world: Play, first: int, lessons: Lessons, objective: Objective, luck: Unsigned
) -> float:
    seat, point = world.m.asked, subset.mark()
    play = clone(world)
    apply(play, first)
    horizon = _DECISIONS_FOR_EACH_SEAT * world.m.program.seats
    for step in range(2 * horizon):
        play = subset.tidy(point, play)
        # Positions compare best when the same question comes next in each.
        if is_over(play) or (step >= horizon and play.m.asked == seat):
            break
        luck, place = chance.advanced(luck), 0
        if len(play.m.options) > 1:
            scores = glance(play, lessons, objective, False).scores
            place = drawn(shares(scores, _SURENESS), chance.fraction(luck))
        apply(play, place)
    if is_over(play):
        return result(play, lessons.senses, objective, seat)
    return appraise(play, lessons, objective, False).prospects[seat]
