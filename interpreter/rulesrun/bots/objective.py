"""What a player of any game is after: a high or a low score, and with which partners.

The direction is read from `winner:` when that ranks by score, and the teams from `teams`. Otherwise
they come, like the usual size of a lead, from a few random games with fixed seeds.
"""

from __future__ import annotations

import math

from rulesrun.api.game import Game
from rulesrun.bots.compiling import fast, note_reached
from rulesrun.engine.bots.objective import Objective, margin
from rulesrun.engine.bots.sampling import Ending, sample
from rulesrun.ir.teams import grouped

_SAMPLE_GAMES = 32
# Fewer games than this can't tell partners from rivals who happened to fare alike.
_GAMES_TO_FIND_TEAMS = 8


def objective_of(game: Game) -> Objective:
    """Worked out once for each loaded game."""
    known: Objective | None = vars(game).get("_objective")
    if known is None:
        known = vars(game)["_objective"] = _work_out(game)
    return known


def _work_out(game: Game) -> Objective:
    found = fast(game, sample)(game.build.program, game.build.reached, _SAMPLE_GAMES)
    note_reached(game, found.reached)
    endings = found.endings
    teams = _teams(game, endings)
    if game.rules.score is None:
        return Objective(0, teams)
    direction = game.rules.ranks_by_score or _observed_direction(endings, len(teams) == 1)
    margins = [margin(ending.scores, team) for ending in endings for team in teams] or [0.0]
    mean = math.fsum(margins) / len(margins)
    spread = math.sqrt(math.fsum((m - mean) * (m - mean) for m in margins) / len(margins))
    return Objective(direction, teams, max(spread, 1.0))


def _teams(game: Game, endings: list[Ending]) -> list[list[int]]:
    """Partners are seats that only ever win together."""
    if game.rules.teams and game.rules.teams.captains:
        return grouped(game.rules.teams.captains)
    seats = range(game.players)
    alone = [[seat] for seat in seats]
    if game.rules.teams or len(endings) < _GAMES_TO_FIND_TEAMS:
        return alone
    by_record: dict[tuple[bool, ...], list[int]] = {}
    for seat in seats:
        by_record.setdefault(tuple(seat in ending.winners for ending in endings), []).append(seat)
    if len(by_record) == 1:
        # A ranking that always ends level is a drawn contest, not a common cause.
        return alone if game.rules.is_ranked else [list(seats)]
    teams: list[list[int]] = []
    for record, group in by_record.items():
        teams += [group] if any(record) else [[seat] for seat in group]
    return sorted(teams)


def _observed_direction(endings: list[Ending], is_cooperative: bool) -> int:
    """Whether winners outscore losers: at the same table, or else from one game to another."""
    tables = [[(score, s in e.winners) for s, score in enumerate(e.scores)] for e in endings]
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
