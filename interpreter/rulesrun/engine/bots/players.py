"""A built-in bot of any kind, and its next move."""

from __future__ import annotations

from attrs import define, field

from rulesrun import subset
from rulesrun.engine.bots import greedy, smart
from rulesrun.engine.bots.dice import FRACTIONS, Dice, pick, roll
from rulesrun.engine.bots.expert import search
from rulesrun.engine.bots.expert.senses import Lessons
from rulesrun.engine.bots.leanings import Leaning, narrowed
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.bots.worlds import imagined
from rulesrun.engine.play import Play
from rulesrun.subset import clone

RANDOM, GREEDY, SMART, EXPERT = range(4)


@define(eq=False)
class Mind:
    kind: int
    # Imagined worlds for GREEDY, and playouts for SMART and EXPERT. Only a mind that
    # never imagines a world has none.
    budget: int = 0
    # For EXPERT.
    lessons: Lessons | None = None
    # For a strategy.
    leanings: list[Leaning] = field(factory=list)


@define(eq=False)
class Thought:
    place: int
    dice: Dice


def choose(play: Play, mind: Mind, objective: Objective, dice: Dice) -> int:
    """The place of its move among the open question's options."""
    if mind.kind == RANDOM and not mind.leanings:
        return at_random(play, dice)
    if len(play.m.options) == 1:
        return 0
    point = subset.mark()
    place = choose_among(play, list(range(len(play.m.options))), mind, objective, dice)
    subset.release(point)
    return place


def choose_among(
    play: Play, places: list[int], mind: Mind, objective: Objective, dice: Dice
) -> int:
    """One of `places`. Cutting down the question itself would leave no world that fits it."""
    if mind.leanings and len(places) > 1:
        world = imagined(play, int(roll(dice) * FRACTIONS))
        places = narrowed(play.m, world.m, places, mind.leanings) if world else places
    if len(places) == 1:
        return places[0]
    if mind.lessons is not None and mind.lessons.senses.is_awake:
        return search.choose(play, places, mind.lessons, objective, dice, mind.budget)
    if mind.kind == RANDOM:
        return places[pick(roll(dice), len(places))]
    if mind.kind == GREEDY:
        return greedy.choose(play, places, objective, dice, mind.budget)
    return smart.choose(play, places, objective, dice, mind.budget)


def at_random(play: Play, dice: Dice) -> int:
    return pick(roll(dice), len(play.m.options))


def think(play: Play, mind: Mind, objective: Objective, dice: Dice) -> Thought:
    """As `choose`, but it changes no argument."""
    rolled = clone(dice)
    return Thought(choose(play, mind, objective, rolled), rolled)
