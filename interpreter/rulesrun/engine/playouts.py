"""Uniformly random play, many games at a time."""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine import chance, outcome
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.machine import DECIDING
from rulesrun.engine.play import Play, advance, apply, shared_table
from rulesrun.engine.tables import ABSENT
from rulesrun.subset import Fault, Unsigned, clone


@define(eq=False)
class Totals:
    scores: list[int]
    # If a game went wrong: how it began, and the state of chance that chose its moves.
    broken: Play | None = None
    dice: Unsigned = 0


def continuations(start: Play, count: int, seed: Unsigned) -> Totals:
    """Cards lie as they do, but each game has its own luck from here on."""
    totals = [0] * start.m.program.seats
    point = subset.mark()
    for number in range(count):
        dice = chance.branch(seed, number)
        try:
            scores = finish(_with_luck(start, dice), dice)
        except Fault:
            return Totals(totals, _with_luck(start, dice), dice)
        for seat, score in enumerate(scores):
            totals[seat] += score
        subset.release(point)
    return Totals(totals)


def finish(play: Play, dice: Unsigned) -> list[int]:
    """Plays to the end, and gives the scores."""
    point = subset.mark()
    if play.m.pause == DECIDING and play.m.asked == ABSENT:
        advance(play)
    while play.m.pause == DECIDING:
        dice = chance.advanced(dice)
        apply(play, chance.below(dice, len(play.m.options)))
        play = subset.tidy(point, play)
    return outcome.scores(play.m)


def _with_luck(start: Play, dice: Unsigned) -> Play:
    play = clone(start)
    if play.table is not None:
        play.table = clone(play.table)
    luck = chance.branch(dice, 0)
    for m in [play.m, shared_table(play)]:
        m.chance_afterwards, m.is_recording = luck, False
        never_imagine(m)
    shared_table(play).chance = luck
    return play
