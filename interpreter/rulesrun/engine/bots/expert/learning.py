"""Learns a game by playing it: an actor and a critic, with generalised advantage estimation.

Every seat picks by instinct. A move is then made likelier if its seat's prospects rose after it,
and the appraisal of each position is drawn towards what came of it. Both learn by AdaGrad.
"""

from __future__ import annotations

import math

from attrs import define

from rulesrun import subset
from rulesrun.engine import chance
from rulesrun.engine.bots.expert.features import WEIGHTS, Features, drawn, shares
from rulesrun.engine.bots.expert.instinct import Glance, glance
from rulesrun.engine.bots.expert.prospects import Appraisal, appraise, result
from rulesrun.engine.bots.expert.senses import Lessons, Senses
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.knowledge import never_imagine
from rulesrun.engine.machine import Program, new_machine
from rulesrun.engine.play import Play, abandon, advance, apply, is_over, new_play
from rulesrun.subset import ALL_BITS, Fault, Unsigned
from rulesrun.syntax import limits

# Seeds far from those of the games that people play, and of those that find the objective.
_FIRST_SEED: Unsigned = ALL_BITS - 1000
_LONGEST_GAME = 1500
_DECISIONS_IN_A_STRETCH = 150
# Work is counted in features. These are what other things cost.
_WORK_IN_A_GAME, _WORK_IN_A_DECISION, _WORK_IN_A_STEP = 500, 80, 2
# How fast each kind of weight learns, and the wear that it starts with.
_MOVE_PACE, _MOVE_WEAR = 0.1, 20.0
_POSITION_PACE, _POSITION_WEAR = 0.02, 10.0
# Over one round of the table, how far an appraisal is believed in place of what came after it.
_TRUST = 0.15
# A little doubt keeps every move being tried. There is more at first, lest a habit set too soon.
_DOUBT, _EARLY_DOUBT = 0.01, 0.1


@define(eq=False)
class _Learner:
    weights: list[float]
    # For each weight, the sum of the squares of its nudges, which slows it as it learns.
    wear: list[float]
    pace: float

    def nudge(self, features: Features, start: int, end: int, push: float, unit: float) -> None:
        weights, wear, pace = self.weights, self.wear, self.pace * unit
        for place in range(start, end):
            slot, step = features.slots[place], features.amounts[place] * push
            wear[slot] += step * step
            weights[slot] += pace * step / math.sqrt(wear[slot])


@define(eq=False)
class _School:
    lessons: Lessons
    objective: Objective
    moves: _Learner
    positions: _Learner
    work_left: int
    luck: Unsigned = 0
    # The mean square of what moves have gained.
    spread: float = 0.1
    games: int = 0
    doubt: float = _DOUBT


@define(eq=False)
class _Decision:
    seat: int
    before: Appraisal
    seen: Glance
    chances: list[float]
    place: int


def learn(program: Program, senses: Senses, objective: Objective, work: int) -> Lessons:
    lessons = Lessons(senses, [0.0] * WEIGHTS, [0.0] * WEIGHTS)
    moves = _Learner(lessons.moves, [_MOVE_WEAR] * WEIGHTS, _MOVE_PACE)
    positions = _Learner(lessons.positions, [_POSITION_WEAR] * WEIGHTS, _POSITION_PACE)
    school = _School(lessons, objective, moves, positions, work)
    point = subset.mark()
    while school.work_left > 0:
        school.work_left -= _WORK_IN_A_GAME
        school.games += 1
        moves.pace = _MOVE_PACE * min(1.0, 0.1 + 2 * school.work_left / work)
        school.doubt = _DOUBT + _EARLY_DOUBT * max(0.0, 2 * school.work_left / work - 1)
        try:
            _practise(program, school)
        except Fault:
            # Rules that break teach nothing, and may have been slow to break.
            school.work_left -= _WORK_IN_A_STEP * limits.STEPS_BETWEEN_DECISIONS // 10
        subset.release(point)
    lessons.stake = math.sqrt(school.spread)
    return lessons


def _practise(program: Program, school: _School) -> None:
    point = subset.mark()
    play = new_play(new_machine(program, _FIRST_SEED - school.games, False, []))
    never_imagine(play.m)
    advance(play)
    while not is_over(play) and school.work_left > 0:
        _review(school, _stretch(school, play), play)
        play = subset.tidy(point, play)


def _stretch(school: _School, play: Play) -> list[_Decision]:
    made: list[_Decision] = []
    lessons, objective = school.lessons, school.objective
    enough = school.work_left - 3000 * _DECISIONS_IN_A_STRETCH
    while not is_over(play) and len(made) < _DECISIONS_IN_A_STRETCH and school.work_left > enough:
        place = 0
        if len(play.m.options) > 1:
            before = appraise(play, lessons, objective, True)
            seen = glance(play, lessons, objective, True)
            chances = shares(seen.scores, 1.0)
            school.luck = chance.advanced(school.luck)
            place = drawn(chances, chance.fraction(school.luck))
            made.append(_Decision(play.m.asked, before, seen, chances, place))
            school.work_left -= len(before.features.slots) + len(seen.features.slots)
        apply(play, place)
        steps = limits.STEPS_BETWEEN_DECISIONS - play.m.steps_left
        school.work_left -= _WORK_IN_A_DECISION + _WORK_IN_A_STEP * steps
        if play.decisions >= _LONGEST_GAME and not is_over(play):
            abandon(play)
    return made


def _review(school: _School, made: list[_Decision], play: Play) -> None:
    lessons, objective, seats = school.lessons, school.objective, play.m.program.seats
    if is_over(play):
        returns = [result(play, lessons.senses, objective, seat) for seat in range(seats)]
    else:
        returns = appraise(play, lessons, objective, False).prospects
    trust = _TRUST / seats
    for decision in reversed(made):
        prospects = decision.before.prospects
        gain = returns[decision.seat] - prospects[decision.seat]
        school.spread += (gain * gain + 1e-6 - school.spread) / 2000
        unit = math.sqrt(school.spread)
        _learn_move(school, decision, max(-4.0, min(gain / unit, 4.0)))
        for seat in range(seats):
            surprise = returns[seat] - prospects[seat]
            _learn_position(school.positions, decision.before, seat, surprise, unit)
            returns[seat] -= trust * surprise


def _learn_move(school: _School, decision: _Decision, gain: float) -> None:
    scores, features, ends = decision.seen.scores, decision.seen.features, decision.seen.ends
    mean, carried = 0.0, 0.0
    for score, share in zip(scores, decision.chances, strict=True):
        mean += score * share
    for place in reversed(range(len(scores))):
        share = decision.chances[place]
        push = gain * ((place == decision.place) - share)
        push -= school.doubt * share * (scores[place] - mean)
        start, middle = ends[2 * place - 1] if place else 0, ends[2 * place]
        if abs(push) > 0.003:
            school.moves.nudge(features, middle, ends[2 * place + 1], push, 1.0)
        carried += push
        if start < middle:
            if abs(carried) > 0.003:
                school.moves.nudge(features, start, middle, carried, 1.0)
            carried = 0.0


def _learn_position(
    learner: _Learner, before: Appraisal, seat: int, surprise: float, unit: float
) -> None:
    """Later positions of the stretch have moved the weights since this one was appraised."""
    features, start, end = before.features, before.ends[seat - 1] if seat else 0, before.ends[seat]
    error = before.totals[seat] + surprise
    for place in range(start, end):
        error -= learner.weights[features.slots[place]] * features.amounts[place]
    learner.nudge(features, start, end, error / unit, unit)
