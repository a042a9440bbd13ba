"""A game between bots that can be played again up to any decision, and go another way from there.

Each decision has dice of its own, so that a bot's luck is the same in both games.
"""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine import chance
from rulesrun.engine.bots import players
from rulesrun.engine.bots.dice import new_dice
from rulesrun.engine.faults import Trouble
from rulesrun.engine.lab.contacts import uses
from rulesrun.engine.lab.items import Catalogue
from rulesrun.engine.lab.schedule import Schedule
from rulesrun.engine.machine import Program
from rulesrun.engine.options import place_of_key
from rulesrun.engine.play import Play, apply, is_over, shared_table
from rulesrun.engine.tables import ABSENT
from rulesrun.subset import Fault


@define(eq=False)
class Restriction:
    """A seat never uses an item when it has another choice or, if forced, always does."""

    seat: int
    item: int
    zone: int
    is_forced: bool


@define(eq=False)
class Deal:
    """One game of a schedule."""

    schedule: Schedule
    catalogue: Catalogue
    number: int
    reached: list[bool]
    # By seat, how many decisions it has made in the game at hand.
    made: list[int]
    # How many choices bots have thought about, in all the ways that the deal was played.
    thoughts: int = 0

    def unstarted(self, program: Program, is_recorded: bool) -> Play:
        for seat in range(program.seats):
            self.made[seat] = 0
        return self.schedule.unstarted(program, self.number, is_recorded, self.reached)

    def answer(self, play: Play, place: int) -> None:
        self.made[play.m.asked] += 1
        apply(play, place)

    def choose(self, play: Play, restriction: Restriction | None) -> int:
        m, seat = play.m, play.m.asked
        offered = m.options
        if len(offered) == 1:
            return 0
        point, places = subset.mark(), list(range(len(offered)))
        if restriction is not None and restriction.seat == seat:
            item, zone = restriction.item, restriction.zone
            allowed = [
                place
                for place, option in enumerate(offered)
                if uses(m, self.catalogue, option, item, zone) == restriction.is_forced
            ]
            places = allowed or places
        seed = self.schedule.bot_seeds[self.number * m.program.seats + seat]
        dice = new_dice(chance.branch(seed, self.made[seat]))
        mind = self.schedule.minds(self.number)[seat]
        chosen = players.choose_among(play, places, mind, self.schedule.objective, dice)
        self.thoughts += 1
        subset.release(point)
        return chosen

    def replay(self, play: Play, keys: list[int], decisions: int) -> None:
        """Makes the first of the moves of an earlier game."""
        for decision in range(decisions):
            place = ABSENT if is_over(play) else place_of_key(play.m, keys[decision])
            if place == ABSENT:
                raise Fault(Trouble.OPTIONS_CHANGED, play.m.asked)
            self.answer(play, place)

    def play_on(self, start: Play, restriction: Restriction | None, most_decisions: int) -> Play:
        point = subset.mark()
        play = subset.clone(start)
        play.m.is_recording = False
        while not is_over(play) and play.decisions < most_decisions:
            self.answer(play, self.choose(play, restriction))
            play = subset.tidy(point, play)
        return play


def heard(play: Play) -> int:
    """How long the game's record is."""
    return len(shared_table(play).log)
