"""Which games to play, and with which bots."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.bots import players
from rulesrun.engine.bots.dice import Dice, new_dice
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.bots.players import Mind
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.machine import Program, new_machine
from rulesrun.engine.play import Play, advance, apply, new_play
from rulesrun.subset import Unsigned


@define(eq=False)
class Bots:
    """Those of one game, by seat."""

    minds: list[Mind]
    dice: list[Dice]
    objective: Objective

    def move(self, play: Play) -> None:
        seat = play.m.asked
        apply(play, players.choose(play, self.minds[seat], self.objective, self.dice[seat]))


@define(eq=False)
class Schedule:
    # A seed for each game, and one for each seat of each game.
    deals: list[Unsigned]
    bot_seeds: list[Unsigned]
    # The games use these in rotation.
    lineups: list[list[Mind]]
    objective: Objective

    def bots(self, number: int) -> Bots:
        minds = self.minds(number)
        seeds = self.bot_seeds[number * len(minds) : (number + 1) * len(minds)]
        return Bots(minds, [new_dice(seed) for seed in seeds], self.objective)

    def start(self, program: Program, number: int, is_recorded: bool, reached: list[bool]) -> Play:
        play = self.unstarted(program, number, is_recorded, reached)
        advance(play)
        return play

    def unstarted(
        self, program: Program, number: int, is_recorded: bool, reached: list[bool]
    ) -> Play:
        play = new_play(new_machine(program, self.deals[number], is_recorded, reached))
        if not any(mind.budget for mind in self.minds(number)):
            never_imagine(play.m)
        return play

    def minds(self, number: int) -> list[Mind]:
        return self.lineups[number % len(self.lineups)]
