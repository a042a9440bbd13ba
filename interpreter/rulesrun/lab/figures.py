"""The figures of a report, and what one game adds to each: see estimates.py."""

from __future__ import annotations

import math

from attrs import frozen

from rulesrun.engine.bots.objective import Objective
from rulesrun.ir.types import ABSENT
from rulesrun.lab.playing import Played

# A figure's name, then the seat or the item that it is about.
Key = tuple[str | int, ...]
Observations = dict[Key, tuple[int, int]]


@frozen
class Figure:
    label: str
    is_share: bool = False


# The figures about the game as a whole. Their names are part of the JSON format.
OVERALL = {
    "ties": Figure("Tied games", is_share=True),
    "no_winner": Figure("Games that nobody wins", is_share=True),
    "unfinished": Figure("Unfinished games", is_share=True),
    "decisions": Figure("Decisions in a game"),
    "turns": Figure("Turns in a game"),
    "choices": Figure("Choices at a decision"),
    "forced": Figure("Decisions with one choice", is_share=True),
    "winning_score": Figure("Winning score"),
    "score_spread": Figure("Gap from best score to worst"),
    "winning_margin": Figure("Gap from winner to runner-up"),
    "lead_changes": Figure("Lead changes in a game"),
    "comebacks": Figure("Wins from behind at halfway", is_share=True),
}


def whole_win(players: int) -> int:
    """A win is counted as this many parts, so that any number of winners can split it exactly."""
    return math.lcm(*range(1, players + 1))


def observe(played: Played, objective: Objective) -> Observations:
    """A game that did not finish counts towards `unfinished` alone."""
    seen: Observations = {("unfinished",): (not played.is_finished, 1)}
    if not played.is_finished:
        return seen
    players, winners, scores = len(played.seats), played.winners, played.scores
    whole = whole_win(players)
    part = whole // len(winners) if winners else 0
    winning_teams = {objective.team_of(seat)[0] for seat in winners}
    for seat in range(players):
        won = part * (seat in winners), whole
        seen["seat", seat] = won
        if played.first_player != ABSENT:
            seen["order", (seat - played.first_player) % players] = won
        if scores:
            seen["score", seat] = scores[seat], 1
    seen["ties",] = len(winning_teams) > 1, 1
    seen["no_winner",] = not winners, 1
    seen["decisions",] = played.decisions, 1
    seen["turns",] = played.turns, 1
    seen["choices",] = played.options, played.decisions
    seen["forced",] = played.forced, played.decisions
    if not objective.is_cooperative:
        seen["lead_changes",] = played.lead_changes, 1
        if winners and played.halfway_leaders:
            seen["comebacks",] = set(winners).isdisjoint(played.halfway_leaders), 1
    if scores and winners:
        seen["winning_score",] = (
            max((scores[s] for s in winners), key=objective.direction.__mul__),
            1,
        )
    if scores and not objective.is_cooperative:
        seen["score_spread",] = max(scores) - min(scores), 1
        if winners:
            team = objective.team_of(winners[0])
            rivals = (objective.direction * scores[s] for s in range(players) if s not in team)
            seen["winning_margin",] = objective.direction * scores[winners[0]] - max(rivals), 1
    return seen
