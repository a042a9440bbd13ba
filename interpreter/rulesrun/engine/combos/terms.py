"""Finds every way to fill one term of a recipe.

A wild stands for a copy of any one card that the term accepts, so its values in different columns
always agree with each other.
"""

from __future__ import annotations

from attrs import define

from rulesrun.engine.combos.budget import Budget
from rulesrun.engine.combos.model import Pattern, Term
from rulesrun.engine.combos.piles import Pile, size_of


@define
class Filling:
    faces: list[int]
    tie: list[int]
    # Whether any of its cards is there as itself, and not as a wild.
    is_natural: bool


@define
class Wanted:
    """How many cards may fill a term."""

    least: int
    most: int
    # Only as many as will go in.
    fullest: bool
    # Wilds alone are no match, but they can fill one term of several.
    wilds_alone: bool

    def fewest_of(self, available: int) -> int:
        return max(self.least, min(self.most, available)) if self.fullest else self.least


@define
class _Draft:
    """Cards picked so far. Those still to come are from `start` on."""

    faces: list[int]
    start: int


def fillings(term: Term, hand: list[Pile], wanted: Wanted, budget: Budget) -> list[Filling]:
    pattern = term.pattern
    if pattern is not None:
        return _patterned(term, pattern, hand, wanted, budget)
    pool = [pile for pile in hand if term.accepts[pile.face] or term.wild[pile.face]]
    found: list[Filling] = []
    for faces in _selections(pool, wanted.fewest_of(size_of(pool)), wanted.most, None, 0, budget):
        budget.keep(len(faces))
        is_natural = any(term.accepts[face] for face in faces)
        found.append(Filling(faces, _tie_of(term, faces), is_natural))
    return found


def _patterned(
    term: Term, pattern: Pattern, hand: list[Pile], wanted: Wanted, budget: Budget
) -> list[Filling]:
    wilds = [pile for pile in hand if term.wild[pile.face]]
    spare, most = size_of(wilds), wanted.most
    found: list[Filling] = []
    if wanted.wilds_alone:
        for number in range(wanted.least, min(most, spare) + 1):
            found += _completed(term, pattern, [], wilds, number, budget)
    for pool in _families(term, pattern, hand):
        available = size_of(pool) + spare
        if available < wanted.least:
            continue
        fewest = wanted.fewest_of(available)
        for faces in _selections(pool, max(1, fewest - spare), most, pattern, spare, budget):
            for number in range(max(0, fewest - len(faces)), min(spare, most - len(faces)) + 1):
                found += _completed(term, pattern, faces, wilds, number, budget)
    return found


def _families(term: Term, pattern: Pattern, hand: list[Pile]) -> list[list[Pile]]:
    """The natural cards that might go together, each family from low to high."""
    naturals = [pile for pile in hand if term.accepts[pile.face] and not term.wild[pile.face]]
    if pattern.position:
        naturals.sort(key=lambda pile: pattern.position[pile.face])
    elif pattern.amount:
        naturals.sort(key=lambda pile: pattern.amount[pile.face])
    naturals.sort(key=lambda pile: pattern.family[pile.face])
    families: list[list[Pile]] = []
    for pile in naturals:
        if families and pattern.family[families[-1][0].face] == pattern.family[pile.face]:
            families[-1].append(pile)
        else:
            families.append([pile])
    return families


def _selections(
    pool: list[Pile], least: int, most: int, pattern: Pattern | None, wilds: int, budget: Budget
) -> list[list[int]]:
    """Each distinct choice of `least` to `most` cards that the wilds might make the pattern of."""
    # For each place in the pool, how many cards lie there or later.
    onward = [size_of(pool)]
    for pile in pool:
        onward.append(onward[-1] - pile.copies)
    found: list[list[int]] = []
    drafts = [_Draft([], 0)]
    while drafts:
        draft = drafts.pop()
        size = len(draft.faces)
        if size >= least:
            found.append(draft.faces)
        if size >= most:
            continue
        for place in range(draft.start, len(pool)):
            if size + onward[place] < least:
                break
            face = pool[place].face
            needed = max(1, least - size - onward[place + 1])
            room = min(pool[place].copies, most - size)
            if pattern is not None:
                if _is_out_of_reach(pattern, draft.faces, face, wilds):
                    break
                room = _room_for(pattern, draft.faces, face, room)
                if room < needed:
                    budget.handle(size)
            for copies in range(needed, room + 1):
                budget.handle(size + copies)
                drafts.append(_Draft(draft.faces + [face] * copies, place + 1))
    return found


def _is_out_of_reach(pattern: Pattern, run: list[int], face: int, wilds: int) -> bool:
    """Whether the wilds are too few to fill the gaps up to this face."""
    if not pattern.position or not run:
        return False
    return pattern.position[face] - pattern.position[run[0]] > len(run) + wilds


def _room_for(pattern: Pattern, faces: list[int], face: int, copies: int) -> int:
    """How many of these copies of a face can join the faces."""
    if pattern.distinct:
        if _clashes(pattern, faces, face):
            return 0
        copies = 1
    if pattern.amount and pattern.least_amount >= 0 and pattern.amount[face] > 0:
        return min(copies, _shortfall(pattern, faces) // pattern.amount[face])
    return copies


def _clashes(pattern: Pattern, faces: list[int], face: int) -> bool:
    for column in pattern.distinct:
        for other in faces:
            if column[other] == column[face]:
                return True
    return False


def _shortfall(pattern: Pattern, faces: list[int]) -> int:
    return pattern.total - sum(pattern.amount[face] for face in faces)


def _could_fit(pattern: Pattern, faces: list[int], lacking: int) -> bool:
    """For faces that don't clash. With cards lacking, False only if none could make the pattern."""
    if pattern.amount:
        short = _shortfall(pattern, faces)
        if short < lacking * pattern.least_amount or short > lacking * pattern.most_amount:
            return False
    if pattern.position and faces:
        positions = [pattern.position[face] for face in faces]
        return max(positions) - min(positions) < len(faces) + lacking
    return True


def _completed(
    term: Term, pattern: Pattern, faces: list[int], wilds: list[Pile], number: int, budget: Budget
) -> list[Filling]:
    """The fillings made of the natural `faces` and `number` of the wilds."""
    found: list[Filling] = []
    if number:
        best = _best_play(term, pattern, faces, number, budget)
        if best is not None:
            for extra in _selections(wilds, number, number, None, 0, budget):
                budget.keep(len(faces) + number)
                found.append(Filling(faces + extra, best.tie, len(faces) > 0))
    elif _could_fit(pattern, faces, 0):
        budget.keep(len(faces))
        found.append(Filling(faces, _tie_of(term, faces), len(faces) > 0))
    return found


def _best_play(
    term: Term, pattern: Pattern, naturals: list[int], wilds: int, budget: Budget
) -> Filling | None:
    """The naturals, and what the wilds stand for in the best tie. None if they make no pattern."""
    size = len(naturals) + wilds
    budget.handle(size)
    if not _could_fit(pattern, naturals, wilds):
        return None
    best: Filling | None = None
    families = [pattern.stand_ins[pattern.family[naturals[0]]]] if naturals else pattern.stand_ins
    for stand_ins in families:
        drafts = [_Draft(naturals, 0)]
        while drafts:
            budget.handle(size)
            draft = drafts.pop()
            face, lacking = stand_ins[draft.start], size - len(draft.faces)
            # No later stand-in is better than this one.
            hope = _tie_of(term, draft.faces + [face] * lacking)
            if best is not None and hope <= best.tie:
                continue
            if draft.start + 1 < len(stand_ins):
                drafts.append(_Draft(draft.faces, draft.start + 1))
            if _clashes(pattern, draft.faces, face):
                continue
            faces = draft.faces + [face]  # noqa: RUF005
            if _could_fit(pattern, faces, lacking - 1):
                if lacking == 1:
                    best = Filling(faces, hope, False)
                else:
                    drafts.append(_Draft(faces, draft.start))
    return best


def _tie_of(term: Term, faces: list[int]) -> list[int]:
    if not term.tie:
        return term.tie
    return sorted([term.tie[face] for face in faces], reverse=True)
