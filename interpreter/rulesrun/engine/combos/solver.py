"""What a hand is worth. Finding its matches is one search, and choosing among them another."""

from __future__ import annotations

from rulesrun.engine.combos.budget import CARDS_PER_STEP, Budget
from rulesrun.engine.combos.lenses import MOST_REMEMBERED, is_small, sightings, sole_survivor
from rulesrun.engine.combos.model import ComboTable, Lens, Match, Sighting, Solution, Survey
from rulesrun.engine.combos.partition import best_partition
from rulesrun.engine.combos.piles import piles_of
from rulesrun.engine.combos.ranking import in_table_order, outranks, strongest, strongest_first
from rulesrun.subset import mark
from rulesrun.syntax import limits


def solve(table: ComboTable, hand: list[int]) -> Solution:
    survey = table.strongest_matches
    if survey is not None:
        return _best_one(table, survey, hand)
    seen = sightings(table, table.all_matches, hand)
    if not seen:
        return table.no_combo
    key = seen[0].signature
    for index in range(1, len(seen)):
        key = key + seen[index].signature
    solution = table.solutions.get(tuple(key))
    if solution is None:
        point = mark()
        solution = score(table, _matches_in(seen), hand)
        if is_small(solution.matches) and len(key) <= MOST_REMEMBERED:
            table.solutions.keep(tuple(key), solution)
        return sole_survivor(point, solution, table.solutions.get(tuple(key)))
    return solution


def matches(table: ComboTable, hand: list[int]) -> list[Match]:
    """Each distinct match with its best tie, in order of recipe and then of faces."""
    return _matches_in(sightings(table, table.all_matches, hand))


def _matches_in(seen: list[Sighting]) -> list[Match]:
    found: list[Match] = []
    for sighting in seen:
        found += sighting.matches
    return in_table_order(found) if len(found) > 1 else found


def _best_one(table: ComboTable, survey: Survey, hand: list[int]) -> Solution:
    best: Match | None = None
    for sighting in sightings(table, survey, hand):
        for of_kinds in sighting.matches:
            if best is None or not outranks(table, best, of_kinds):
                match = _made_from(hand, survey.lenses[sighting.lens], of_kinds)
                if best is None or outranks(table, match, best) or match.faces < best.faces:
                    best = match
    return table.no_combo if best is None else Solution(best.worth, best.tie, [best])


def _made_from(hand: list[int], lens: Lens, of_kinds: Match) -> Match:
    """A match of kinds, made with the hand's lowest faces of those kinds."""
    faces = sorted(hand)
    if len(faces) > len(of_kinds.faces):
        wanted = of_kinds.faces.copy()
        taken: list[int] = []
        for face in faces:
            if lens.kind[face] in wanted:
                wanted.remove(lens.kind[face])
                taken.append(face)
        faces = taken
    return Match(of_kinds.worth, of_kinds.tie, of_kinds.recipe, faces)


def score(table: ComboTable, found: list[Match], hand: list[int]) -> Solution:
    """The best that a hand can do with these of its matches."""
    if not found:
        return table.no_combo
    held = [0] * len(table.reusable)
    for face in hand:
        held[face] += 1
    is_one = table.strongest_matches is not None
    if is_one or any(table.recipes[match.recipe].is_exclusive for match in found):
        chosen = strongest(table, found)[:1]
    elif table.shares_cards:
        chosen = _with_copies(found, held, Budget(table.number, len(hand), 0))
    else:
        chosen = in_table_order(best_partition(table, found, held))
    chosen = strongest_first(chosen)
    tie: list[int] = []
    for match in chosen:
        tie += match.tie
    return Solution(sum(match.worth for match in chosen), tie, chosen)


def _with_copies(found: list[Match], held: list[int], budget: Budget) -> list[Match]:
    """Each match, once for every set of physical cards that makes it."""
    repeated: list[Match] = []
    for match in found:
        ways = 1
        for pile in piles_of(match.faces):
            ways = _times_choices(ways, held[pile.face], pile.copies)
        budget.spend(ways * (1 + len(match.tie) // CARDS_PER_STEP))
        repeated += [match] * ways
    return repeated


def _times_choices(ways: int, held: int, taken: int) -> int:
    """Multiplies by the ways to take some of the cards held, but stops once past any budget."""
    for step in range(min(taken, held - taken)):
        if ways <= limits.COMBO_SEARCH:
            ways = ways * (held - step) // (step + 1)
    return ways
