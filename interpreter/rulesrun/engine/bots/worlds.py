"""What the thinking bots share: imagined worlds, in which every move meets the same luck."""

from __future__ import annotations

from attrs import define

from rulesrun.engine import chance
from rulesrun.engine.bots.dice import FRACTIONS, Dice, new_dice, roll, seed_both
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.imagining import imagine
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.options import key_of, place_of_key
from rulesrun.engine.play import Play, apply, is_over, shared_table
from rulesrun.engine.tables import ABSENT
from rulesrun.subset import Fault, Unsigned, clone

FAILED_WORLDS_ALLOWED = 5


@define(eq=False)
class Candidate:
    """One of the real question's options."""

    place: int
    key: int


@define(eq=False)
class World:
    play: Play
    standing: list[int]
    dice: Dice
    # The luck of each decision from here on. Only the first `rolled` are there yet.
    rolls: list[float]
    rolled: int = 0

    def luck(self, step: int) -> float:
        if step == self.rolled:
            self.rolls[step] = roll(self.dice)
            self.rolled += 1
        return self.rolls[step]

    def after(self, candidate: Candidate) -> Play | None:
        """None if the move can't be made here."""
        place = place_of_key(self.play.m, candidate.key)
        if place == ABSENT:
            return None
        play = clone(self.play)
        apply(play, place)
        return play


def shuffled_candidates(real: Play, places: list[int], dice: Dice) -> list[Candidate]:
    m = real.m
    rolls = [roll(dice) for _ in places]
    order = sorted(range(len(rolls)), key=rolls.__getitem__)
    return [Candidate(places[n], key_of(m, m.options[places[n]])) for n in order]


def dice_for_worlds(dice: Dice, wanted: int, failures: int) -> list[Dice]:
    """For the next world, and for the one after if that is sure to be tried too."""
    count = min(2, wanted, FAILED_WORLDS_ALLOWED - failures)
    found = [new_dice(int(roll(dice) * FRACTIONS)) for _ in range(count)]
    seed_both(found[0], found[-1])
    return found


def new_world(real: Play, objective: Objective, dice: Dice, steps: int) -> World | None:
    """One that fits what the asked seat knows, with luck for `steps` decisions. It can fail."""
    try:
        play = imagine(real, real.m.asked, dice.seed)
    except Fault:
        return None
    never_imagine(play.m)
    never_imagine(shared_table(play))
    return World(play, objective.standing(play), dice, [0.0] * steps)


def imagined(real: Play, seed: Unsigned) -> Play | None:
    """One that fits what the asked seat knows. Seats that have decided unseen decide again."""
    seat, start = real.m.asked, real
    if real.table is not None:
        waiting = [seat, *[other for other in real.table.together if other != seat]]
        start = Play(
            real.m, real.table, real.answerers, real.answers, False, waiting, real.runs_ahead
        )
    for attempt in range(FAILED_WORLDS_ALLOWED):
        try:
            world = imagine(start, seat, chance.branch(seed, attempt))
        except Fault:
            continue
        if world.m.asked == seat and not is_over(world):
            never_imagine(world.m)
            never_imagine(shared_table(world))
            return world
    return None
