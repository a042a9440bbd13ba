"""A built-in bot of any kind, and its next move."""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine.bots import greedy, smart
from rulesrun.engine.bots.dice import Dice, pick, roll
from rulesrun.engine.bots.expert import search
from rulesrun.engine.bots.expert.senses import Lessons
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.play import Play
from rulesrun.subset import clone

RANDOM, GREEDY, SMART, EXPERT = range(4)


@define(eq=False)
class Mind:
    kind: int
    # Imagined worlds for GREEDY, and playouts for SMART and EXPERT.
    budget: int = 0
    # For EXPERT.
    lessons: Lessons | None = None


@define(eq=False)
class Thought:
    place: int
    dice: Dice


def choose(play: Play, mind: Mind, objective: Objective, dice: Dice) -> int:
    """The place of its move among the open question's options."""
    if mind.kind == RANDOM:
        return at_random(play, dice)
    if len(play.m.options) == 1:
        return 0
    point = subset.mark()
    if mind.lessons is not None and mind.lessons.senses.is_awake:
        places = list(range(len(play.m.options)))
        place = search.choose(play, places, mind.lessons, objective, dice, mind.budget)
    elif mind.kind == GREEDY:
        place = greedy.choose(play, objective, dice, mind.budget)
    else:
        place = smart.choose(play, objective, dice, mind.budget)
    subset.release(point)
    return place


def at_random(play: Play, dice: Dice) -> int:
    return pick(roll(dice), len(play.m.options))


def think(play: Play, mind: Mind, objective: Objective, dice: Dice) -> Thought:
    """As `choose`, but it changes no argument."""
    rolled = clone(dice)
    return Thought(choose(play, mind, objective, rolled), rolled)
