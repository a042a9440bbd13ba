"""The random games from which a game's objective is worked out."""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine import outcome
from rulesrun.engine.bots.dice import Dice, new_dice
from rulesrun.engine.bots.players import at_random
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.machine import OVER, Program, new_machine
from rulesrun.engine.play import advance, apply, is_over, new_play
from rulesrun.subset import ALL_BITS, Fault

_DECISIONS = 12_000


@define(eq=False)
class Ending:
    scores: list[int]
    winners: list[int]


@define(eq=False)
class Sample:
    endings: list[Ending]
    reached: list[bool]
    decisions: int = 0


def sample(program: Program, reached: list[bool], games: int) -> Sample:
    found, dice = Sample([], reached.copy()), new_dice(0)
    for number in range(games):
        point = subset.mark()
        ending = subset.keep_only(point, _play(program, number, dice, found))
        if ending is not None:
            found.endings.append(ending)
        if found.decisions > _DECISIONS:
            break
    return found


def _play(program: Program, number: int, dice: Dice, found: Sample) -> Ending | None:
    point = subset.mark()
    # Seeds from the far end, so that no bot has seen the deal of a game that people play.
    play = new_play(new_machine(program, ALL_BITS - number, False, found.reached))
    never_imagine(play.m)
    try:
        advance(play)
        while not is_over(play):
            found.decisions += 1
            apply(play, at_random(play, dice))
            play = subset.tidy(point, play)
        if play.m.pause == OVER:
            return Ending(outcome.scores(play.m), outcome.winners(play.m))
    except Fault:
        pass
    return None
