"""What a player of any game is after: a high or a low score, and with which partners.

Rules declare neither. The direction is read from `winner:` when that ranks by score. Otherwise it
comes, like the teams and the usual size of a lead, from a few random games with fixed seeds.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.engine import outcome
from rulesrun.syntax.diagnostics import RulesError

_SAMPLE_GAMES = 32
_SAMPLE_DECISIONS = 12_000
# Fewer games than this can't tell partners from rivals who happened to fare alike.
_GAMES_TO_FIND_TEAMS = 8
# Being ahead counts for this much of a win.
_LEAD_WEIGHT = 0.3

# Each seat's score, and the winners.
Ending = tuple[list[int], list[int]]


@frozen
class Objective:
    # 1 if a high score is good, -1 if a low one is, 0 if the game keeps no score.
    direction: int
    teams: tuple[tuple[int, ...], ...]
    # A typical final distance between a player and their rivals, in points.
    usual_margin: float = 1.0

    @property
    def is_cooperative(self) -> bool:
        return len(self.teams) == 1

    def team_of(self, seat: int) -> tuple[int, ...]:
        return next(team for team in self.teams if seat in team)

    def scores(self, state: State) -> list[int] | None:
        """None if there is no score, or if it makes sense only at the end."""
        try:
            return state.scores if self.direction else None
        except RulesError:
            return None

    def leaders(self, state: State) -> list[int]:
        """Who is ahead on score or, in a game without one, who would win if it ended now."""
        if scores := self.scores(state):
            best = max(scores) if self.direction > 0 else min(scores)
            return [seat for seat, score in enumerate(scores) if score == best]
        return _would_win(state)

    def standing(self, state: State) -> list[int]:
        """Something that changes whenever anybody gains or loses ground."""
        return self.scores(state) or _would_win(state)

    def value(self, state: State, seat: int) -> float:
        """How well this seat is doing. A win is worth about 1, and so is a very wide margin."""
        team = self.team_of(seat)
        ahead = _would_win(state)
        share = sum(mate in ahead for mate in team) / max(len(ahead), len(team))
        if ahead or (state.is_over and not state.is_unfinished):
            share -= 0.5 if self.is_cooperative else 1 / len(self.teams)
        worth = share if state.is_over and not state.is_unfinished else share * _LEAD_WEIGHT
        if scores := self.scores(state):
            worth += self.direction * _margin(scores, team) / (2 * self.usual_margin)
        return worth


def objective_of(game: Game) -> Objective:
    """Worked out once for each loaded game."""
    known: Objective | None = vars(game).get("_objective")
    if known is None:
        known = vars(game)["_objective"] = _work_out(game)
    return known


def _would_win(state: State) -> list[int]:
    try:
        return state.read(outcome.would_win)
    except RulesError:
        return []


def _margin(scores: Sequence[int], team: Sequence[int]) -> float:
    ours, rivals = sum(scores[seat] for seat in team), len(scores) - len(team)
    return ours / len(team) - ((sum(scores) - ours) / rivals if rivals else 0)


def _work_out(game: Game) -> Objective:
    endings = _sample_endings(game)
    teams = _teams(game, endings)
    if game.rules.score is None:
        return Objective(0, teams)
    direction = game.rules.ranks_by_score or _observed_direction(endings, len(teams) == 1)
    margins = [_margin(scores, team) for scores, _ in endings for team in teams] or [0.0]
    mean = math.fsum(margins) / len(margins)
    spread = math.sqrt(math.fsum((m - mean) * (m - mean) for m in margins) / len(margins))
    return Objective(direction, teams, max(spread, 1.0))


def _sample_endings(game: Game) -> list[Ending]:
    roll = random.Random(0).random
    endings, decisions = [], 0
    for number in range(_SAMPLE_GAMES):
        try:
            # Negative seeds, so that no bot has seen the deal of a game that people play.
            state = game.new_state(-1 - number)
            while not state.is_over:
                moves = state.legal_moves()
                decisions += 1
                state.apply(moves[int(roll() * len(moves))])
            if not state.is_unfinished:
                endings.append((state.scores, state.winners))
        except RulesError:
            pass
        if decisions > _SAMPLE_DECISIONS:
            break
    return endings


def _teams(game: Game, endings: list[Ending]) -> tuple[tuple[int, ...], ...]:
    """Partners are seats that only ever win together."""
    seats = range(game.players)
    alone = tuple((seat,) for seat in seats)
    if len(endings) < _GAMES_TO_FIND_TEAMS:
        return alone
    by_record: dict[tuple[bool, ...], list[int]] = {}
    for seat in seats:
        by_record.setdefault(tuple(seat in winners for _, winners in endings), []).append(seat)
    if len(by_record) == 1:
        # A ranking that always ends level is a drawn contest, not a common cause.
        return alone if game.rules.is_ranked else (tuple(seats),)
    teams: list[tuple[int, ...]] = []
    for record, group in by_record.items():
        teams += [tuple(group)] if any(record) else [(seat,) for seat in group]
    return tuple(sorted(teams))


def _observed_direction(endings: list[Ending], is_cooperative: bool) -> int:
    """Whether winners outscore losers: at the same table, or else from one game to another."""
    tables = [[(score, s in won) for s, score in enumerate(scores)] for scores, won in endings]
    if is_cooperative:
        tables = [[player for table in tables for player in table]]
    evidence = sum(
        (ours > theirs) - (ours < theirs)
        for table in tables
        for ours, has_won in table
        for theirs, also_won in table
        if has_won and not also_won
    )
    return -1 if evidence < 0 else 1
