"""Chooses matches that share no card: the most worth, then the fewest, then the strongest."""

from __future__ import annotations

from heapq import heappop, heappush

from attrs import define

from rulesrun.engine.combos.budget import STEPS_TO_KEEP, Budget
from rulesrun.engine.combos.model import ComboTable, Match
from rulesrun.engine.combos.piles import Pile, piles_of, tally_of, without
from rulesrun.engine.combos.ranking import strength, strongest_first
from rulesrun.subset import Fault, mark, release


@define
class _Option:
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


def best_partition(
    table: ComboTable, found: list[Match], held: list[int], budget: Budget
) -> list[Match]:
    """`found` is in the table's order, and `held` is the hand's copies of each face."""
    options = [
        _Option(match, [face for face in match.faces if not table.reusable[face]])
        for match in found
        if match.worth > 0
    ]
    chosen = [option.match for option in options if not option.needs]
    options = _strongest_for_needs([option for option in options if option.needs])
    for rivals in _rival_groups(options, len(held)):
        if len(rivals) == 1:
            times = min(held[pile.face] // pile.copies for pile in piles_of(rivals[0].needs))
            chosen += [rivals[0].match] * times
        else:
            chosen += _best_among(rivals, held, budget)
    return chosen


def _strongest_for_needs(options: list[_Option]) -> list[_Option]:
    """Of the options that use up the same cards, only the first of the strongest can matter."""
    kept: list[_Option] = []
    for option in sorted(options, key=lambda option: option.needs):
        if not kept or kept[-1].needs != option.needs:
            kept.append(option)
        elif strength(option.match) > strength(kept[-1].match):
            kept[-1] = option
    return kept


def _rival_groups(options: list[_Option], faces: int) -> list[list[_Option]]:
    """Splits the options into groups that share no card, and so can be solved apart."""
    links = list(range(faces))
    for option in options:
        for face in option.needs:
            links[_leader(links, face)] = _leader(links, option.needs[0])
    groups: list[list[_Option]] = []
    latest = -1
    for option in sorted(options, key=lambda option: _leader(links, option.needs[0])):
        leader = _leader(links, option.needs[0])
        if leader == latest:
            groups[-1].append(option)
        else:
            groups.append([option])
        latest = leader
    return groups


def _leader(links: list[int], face: int) -> int:
    """The face that stands for all those linked to this one."""
    while links[face] != face:
        links[face] = links[links[face]]
        face = links[face]
    return face


def _best_among(rivals: list[_Option], held: list[int], budget: Budget) -> list[Match]:
    uses = [0] * len(held)
    for option in rivals:
        for face in option.needs:
            uses[face] += 1
    piles = [Pile(face, held[face]) for face in range(len(held)) if uses[face]]
    # The order of the faces settles which of equal partitions is found, and saved games rest on it.
    spent, point = budget.spent, mark()
    try:
        return _search(rivals, piles[::-1], budget)
    except Fault:
        release(point)
    budget.spent = spent
    piles.sort(key=lambda pile: uses[pile.face])
    return _search(rivals, piles, budget)


def _search(options: list[_Option], piles: list[Pile], budget: Budget) -> list[Match]:
    """From each set of unused cards, the first face either goes into a match or is left over.

    Either lowers the tally, so by going from the highest down, every way to a set of cards is known
    by the time that it is reached.
    """
    tally = tally_of(piles, budget)
    moves: list[list[_Move]] = [[] for _ in piles]
    for option in options:
        cards = tally.pack(option.needs, budget)
        moves[tally.first_place(cards)].append(_Move(option.match, cards))
    frontier = _Frontier([], [], [])
    left, plan = tally.whole, _Plan(None, None, 0, 0)
    while (place := tally.first_place(left)) < len(piles):
        budget.spend(STEPS_TO_KEEP + tally.steps * (1 + len(moves[place])))
        for move in moves[place]:
            if tally.holds(left, move.cards):
                longer = _Plan(move.match, plan, plan.worth + move.match.worth, plan.size + 1)
                frontier.add(without(left, move.cards), longer)
        frontier.add(tally.without_first_face(left), plan)
        left = frontier.highest()
        plan = frontier.take(budget)
    return _matches_in(plan)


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
            if (
                rival.worth == best.worth
                and rival.size == best.size
                and _wins_tie(rival, best, budget)
            ):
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
