"""Finds the best way to fit rival matches into a hand, by dynamic programming over unused cards.

From each set of unused cards, the first face either goes into a match or is left over. Either
lowers the tally, so by going from the highest down, each set is settled by the time it is reached.
"""

from __future__ import annotations

from heapq import heappop, heappush

from attrs import define

from rulesrun.engine.combos.budget import STEPS_TO_KEEP, Budget
from rulesrun.engine.combos.model import Match
from rulesrun.engine.combos.piles import Pile, tally_of, without
from rulesrun.engine.combos.ranking import strength, strongest_first


@define
class Option:
    match: Match
    # The faces that it uses up, in order.
    needs: list[int]


@define
class _Move:
    match: Match
    # What it uses up, packed.
    cards: list[int]


@define
class _Plan:
    """Matches chosen so far: the latest, after those of an earlier plan."""

    latest: Match | None
    earlier: _Plan | None
    worth: int
    size: int


def best_packing(
    options: list[Option], piles: list[Pile], shares: list[int], budget: Budget
) -> list[Match]:
    """`shares` is by face: no option is worth more than the shares of its cards."""
    tally = tally_of(piles, budget)
    moves: list[list[_Move]] = [[] for _ in piles]
    for option in options:
        cards = tally.pack(option.needs, budget)
        moves[tally.first_place(cards)].append(_Move(option.match, cards))
    frontier = _Frontier([], [], [])
    left = tally.whole
    plan = _Plan(None, None, 0, 0)
    record = plan
    while True:
        place = tally.first_place(left)
        if place == len(piles):
            return _matches_in(plan)
        budget.spend(STEPS_TO_KEEP)
        if _could_equal(record, plan, tally.total(left, shares)):
            budget.spend(tally.steps * (1 + len(moves[place])))
            for move in moves[place]:
                if tally.holds(left, move.cards):
                    longer = _Plan(move.match, plan, plan.worth + move.match.worth, plan.size + 1)
                    frontier.add(without(left, move.cards), longer)
                    if _beats(longer, record):
                        record = longer
            frontier.add(tally.without_first_face(left), plan)
        left = frontier.highest()
        plan = frontier.take(budget)


def _beats(one: _Plan, other: _Plan) -> bool:
    return one.worth > other.worth or (one.worth == other.worth and one.size < other.size)


def _could_equal(record: _Plan, plan: _Plan, most_to_gain: int) -> bool:
    if plan.worth + most_to_gain != record.worth:
        return plan.worth + most_to_gain > record.worth
    return plan.size + (1 if most_to_gain else 0) <= record.size


@define
class _Frontier:
    """The sets of unused cards still to go on from, each with a plan that leaves it."""

    # A heap, by the highest cards, then the best plan, then the number of the entry.
    queue: list[list[int]]
    # By entry:
    cards: list[list[int]]
    plans: list[_Plan]

    def add(self, left: list[int], plan: _Plan) -> None:
        heappush(self.queue, [-word for word in left] + [-plan.worth, plan.size, len(self.plans)])
        self.cards.append(left)
        self.plans.append(plan)

    def highest(self) -> list[int]:
        return self.cards[self.queue[0][-1]]

    def take(self, budget: Budget) -> _Plan:
        """Removes every plan that leaves the highest cards, and gives the first of the best."""
        left = self.highest()
        best = self.plans[heappop(self.queue)[-1]]
        while self.queue and self.highest() == left:
            rival = self.plans[heappop(self.queue)[-1]]
            if not _beats(best, rival) and _wins_tie(rival, best, budget):
                best = rival
        return best


def _wins_tie(one: _Plan, other: _Plan, budget: Budget) -> bool:
    """Compares plans of equal size, strongest match first. A start that they share can't matter."""
    if one.latest is None or not one.latest.tie:
        return False
    ones: list[Match] = []
    others: list[Match] = []
    mine: _Plan | None = one
    theirs: _Plan | None = other
    while mine is not theirs and mine is not None and theirs is not None:
        if mine.latest is not None and theirs.latest is not None:
            ones.append(mine.latest)
            others.append(theirs.latest)
        mine, theirs = mine.earlier, theirs.earlier
    budget.spend(len(ones) // 2)
    for match, rival in zip(strongest_first(ones), strongest_first(others), strict=True):
        if strength(match) != strength(rival):
            return strength(match) > strength(rival)
    return False


def _matches_in(plan: _Plan | None) -> list[Match]:
    chosen: list[Match] = []
    while plan is not None and plan.latest is not None:
        chosen.append(plan.latest)
        plan = plan.earlier
    return chosen
