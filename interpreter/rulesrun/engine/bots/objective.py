"""How well a seat is doing, in any game."""

from __future__ import annotations

from attrs import define

from rulesrun.engine import outcome
from rulesrun.engine.machine import OVER, Machine
from rulesrun.engine.play import Play, shared_table
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault

# Being ahead counts for this much of a win.
_LEAD_WEIGHT = 0.3


@define(eq=False)
class Objective:
    # 1 if a high score is good, -1 if a low one is, 0 if the game keeps no score.
    direction: int
    teams: list[list[int]]
    # A typical final distance between a player and their rivals, in points.
    usual_margin: float = 1.0

    @property
    def is_cooperative(self) -> bool:
        return len(self.teams) == 1

    def team_of(self, m: Machine, seat: int) -> list[int]:
        if m.program.side != ABSENT:
            return outcome.team_of(m, seat)
        return self.fixed_team_of(seat)

    def fixed_team_of(self, seat: int) -> list[int]:
        return next(team for team in self.teams if seat in team)

    def scores(self, play: Play) -> list[int]:
        """None at all if there is no score, or if it makes sense only at the end."""
        try:
            return outcome.scores(shared_table(play)) if self.direction else NO_ITEMS
        except Fault:
            return NO_ITEMS

    def leaders(self, play: Play, scores: list[int]) -> list[int]:
        """Who is ahead on these scores or, without any, who would win if the game ended now."""
        if not scores:
            return _would_win(play)
        best = max(scores) if self.direction > 0 else min(scores)
        return [seat for seat, score in enumerate(scores) if score == best]

    def standing(self, play: Play) -> list[int]:
        """Something that changes whenever anybody gains or loses ground."""
        return self.scores(play) or _would_win(play)

    def value(self, play: Play, seat: int) -> float:
        """A win is worth about 1, and so is a very wide margin."""
        team, ahead, has_ended = self.team_of(play.m, seat), _would_win(play), play.m.pause == OVER
        share = sum(mate in ahead for mate in team) / max(len(ahead), len(team))
        if ahead or has_ended:
            share -= 0.5 if self.is_cooperative else 1 / len(self.teams)
        worth = share if has_ended else share * _LEAD_WEIGHT
        if scores := self.scores(play):
            worth += self.direction * margin(scores, team) / (2 * self.usual_margin)
        return worth


def margin(scores: list[int], team: list[int]) -> float:
    ours, rivals = sum(scores[seat] for seat in team), len(scores) - len(team)
    return ours / len(team) - ((sum(scores) - ours) / rivals if rivals else 0.0)


def _would_win(play: Play) -> list[int]:
    try:
        return outcome.would_win(play.m)
    except Fault:
        return NO_ITEMS
