"""How a game is likely to end for each seat, judged with every card in sight.

So it is for practice games and imagined worlds, and never for the real table.
"""

from __future__ import annotations

from attrs import define

from rulesrun.engine.bots.expert.features import Features, band, joined, new_features, size
from rulesrun.engine.bots.expert.hunches import describe_held, odds_now
from rulesrun.engine.bots.expert.senses import (
    SEAT,
    Lessons,
    Senses,
    measured,
    pile_measured,
    pile_measures,
)
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.machine import OVER, Machine
from rulesrun.engine.play import Play
from rulesrun.engine.tables import ABSENT, BOX

_MOST_CARDS = 16
_SCORE, _ASKED, _DIAL, _MEASURE, _ZONE, _FACE, _PILE, _CARDS, _ALL, _HUNCH = range(10)
# Advice counts for at most this much of a win, and for half of that at _HALF_HEEDED.
_ADVICE_WEIGHT, _HALF_HEEDED = 0.5, 20
# A game that never ends is as bad as a loss, for everyone.
_UNFINISHED = -0.5


@define(eq=False)
class Appraisal:
    features: Features
    # By seat: where its features end, their total, and its prospects.
    ends: list[int]
    totals: list[float]
    prospects: list[float]


def appraise(play: Play, lessons: Lessons, objective: Objective, is_kept: bool) -> Appraisal:
    m, senses, seats = play.m, lessons.senses, play.m.program.seats
    found = Appraisal(new_features(lessons.positions, is_kept), [], [], [])
    scores = objective.scores(play)
    all_odds = odds_now(m, senses, max(m.asked, 0))
    for seat in range(seats):
        _describe(m, senses, found.features, seat, objective.is_cooperative)
        for which, odds in enumerate(all_odds):
            describe_held(m, odds, found.features, joined(_HUNCH, which), seat)
        found.ends.append(len(found.features.slots))
        found.totals.append(found.features.take_total())
    standing = found.totals.copy()
    for seat, score in enumerate(scores):
        standing[seat] += objective.direction * score / (2 * objective.usual_margin)
    for seat in range(seats):
        found.prospects.append(
            _lead(standing, objective.team_of(m, seat)) + _heeded(m, senses, seat)
        )
    return found


def result(play: Play, senses: Senses, objective: Objective, seat: int) -> float:
    """The prospects of a game that has stopped."""
    value = objective.value(play, seat) + _heeded(play.m, senses, seat)
    return value if play.m.pause == OVER else min(value, 0.0) + _UNFINISHED


def _lead(standing: list[float], team: list[int]) -> float:
    ours, theirs = 0.0, 0.0
    for seat, value in enumerate(standing):
        if seat in team:
            ours += value
        else:
            theirs += value
    return ours / len(team) - theirs / max(1, len(standing) - len(team))


def _heeded(m: Machine, senses: Senses, seat: int) -> float:
    total = 0.0
    for measure in senses.advice:
        value = measured(m, measure, seat, seat)
        total += _ADVICE_WEIGHT * value / (abs(value) + _HALF_HEEDED)
    return total


def _describe(m: Machine, senses: Senses, found: Features, seat: int, is_shared: bool) -> None:
    """What is common to all seats gives none a lead, so it counts only if they all win together."""
    seats, is_asked = m.program.seats, seat == m.asked
    found.add(joined(joined(_ASKED, m.site), (seat - m.asked) % seats))
    for dial in senses.table_dials:
        if dial.holds == SEAT or (is_shared and is_asked):
            found.add_dial(_DIAL, dial, m.values[dial.slot], seat, seats)
    for dial in senses.seat_dials:
        found.add_dial(_DIAL, dial, m.values[dial.slot + seat], seat, seats)
    for which, measure in enumerate(senses.of_seats):
        found.add_number(joined(_MEASURE, which), measured(m, measure, seat, seat))
    for number, zone in enumerate(m.program.zones):
        cards = m.zones[number]
        counts = zone.owner == seat or (zone.owner == ABSENT and is_shared and is_asked)
        if counts and cards and number != BOX:
            key = joined(_ZONE, senses.zone_kinds[number])
            found.add_number(key, len(cards))
            if zone.seers and len(cards) <= _MOST_CARDS:
                _describe_pile(m, senses, found, key, seat, cards)


def _describe_pile(
    m: Machine, senses: Senses, found: Features, key: int, seat: int, cards: list[int]
) -> None:
    for card in cards:
        found.add(joined(key, _FACE) + m.faces[card])
    for which, measure in enumerate(senses.of_cards):
        total = sum(measured(m, measure, seat, card) for card in cards)
        found.add(joined(key, _CARDS) + which, size(total))
    for which in range(pile_measures(m, senses)):
        value = pile_measured(m, senses, which, seat, cards)
        found.add_number(joined(joined(joined(key, _PILE), which), band(len(cards))), value)
        found.add(joined(key, _ALL) + which, size(value))
