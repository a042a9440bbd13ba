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
    shares: int


@define
class _Plan:
    """Matches chosen so far: the latest, after those of an earlier plan."""

    latest: Match | None
    earlier: _Plan | None
    worth: int
    size: int


@define
class _Position:
    plan: _Plan
    # The cards still unused, packed, and the sum of their shares.
    left: list[int]
    most_to_gain: int


def best_packing(
    options: list[Option], piles: list[Pile], shares: list[int], budget: Budget
) -> list[Match]:
    """`shares` is by face: no option is worth more than the shares of its cards."""
    tally = tally_of(piles, budget)
    moves: list[list[_Move]] = [[] for _ in piles]
    for option in options:
        cards = tally.pack(option.needs, budget)
        move = _Move(option.match, cards, sum(shares[face] for face in option.needs))
        moves[tally.first_place(cards)].append(move)
    most_to_gain = sum(shares[pile.face] * pile.copies for pile in piles)
    here = _Position(_Plan(None, None, 0, 0), tally.whole, most_to_gain)
    frontier = _Frontier([], [], here.plan)
    while True:
        plan, left = here.plan, here.left
        place = tally.first_place(left)
        if place == len(piles):
            return _matches_in(plan)
        if frontier.is_hopeful(here):
            budget.spend(STEPS_TO_KEEP + tally.steps * (1 + len(moves[place])))
            for move in moves[place]:
                if tally.holds(left, move.cards):
                    longer = _Plan(move.match, plan, plan.worth + move.match.worth, plan.size + 1)
                    rest = without(left, move.cards)
                    frontier.add(_Position(longer, rest, here.most_to_gain - move.shares))
            leftovers = tally.copies_at(left, place)
            rest = left.copy()
            tally.add(rest, place, -leftovers)
            lost = leftovers * shares[piles[place].face]
            frontier.add(_Position(plan, rest, here.most_to_gain - lost))
        here = frontier.take(budget)


@define
class _Frontier:
    """The positions still to go on from."""

    # A heap, by the highest cards, then the best plan, then the place in `positions`.
    queue: list[list[int]]
    positions: list[_Position]
    # The best plan yet, which is a way to finish too: by leaving the other cards over.
    record: _Plan

    def is_hopeful(self, position: _Position) -> bool:
        """Whether going on from it could do as well as the record."""
        most = position.plan.worth + position.most_to_gain
        if most != self.record.worth:
            return most > self.record.worth
        return position.plan.size + (1 if position.most_to_gain else 0) <= self.record.size

    def add(self, position: _Position) -> None:
        if not self.is_hopeful(position):
            return
        plan = position.plan
        if _beats(plan, self.record):
            self.record = plan
        order = [-word for word in position.left]
        order += [-plan.worth, plan.size, len(self.positions)]
        heappush(self.queue, order)
        self.positions.append(position)

    def take(self, budget: Budget) -> _Position:
        """Removes every position with the highest cards, and gives the first of the best."""
        best = self.positions[heappop(self.queue)[-1]]
        while self.queue and self.positions[self.queue[0][-1]].left == best.left:
            rival = self.positions[heappop(self.queue)[-1]]
            if not _beats(best.plan, rival.plan) and _wins_tie(rival.plan, best.plan, budget):
                best = rival
        return best


def _beats(one: _Plan, other: _Plan) -> bool:
    return one.worth > other.worth or (one.worth == other.worth and one.size < other.size)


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
