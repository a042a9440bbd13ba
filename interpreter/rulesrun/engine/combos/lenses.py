"""Finds a hand's matches part by part.

Whole hands seldom come round again, but their parts do, so what is seen through each lens is
remembered. A remembered sighting costs the steps that it took to find, and so memory never changes
whether the budget runs out.
"""

from __future__ import annotations

from typing import TypeVar

from rulesrun.engine.combos.budget import Budget
from rulesrun.engine.combos.model import NO_KIND, ComboTable, Counter, Lens, Match, Sighting, Survey
from rulesrun.engine.combos.piles import piles_of
from rulesrun.engine.combos.ranking import could_outrank, strongest
from rulesrun.engine.combos.recipes import matches_of
from rulesrun.subset import mark, release, tidy
from rulesrun.syntax import limits

_Result = TypeVar("_Result")
# A Memo limits its entries, and this the cards in each.
MOST_REMEMBERED = 100
_OVERFLOWED = -1


def sightings(table: ComboTable, survey: Survey, hand: list[int]) -> list[Sighting]:
    """What is seen through each lens that shows any match."""
    found: list[Sighting] = []
    steps = 0
    uncounted = survey.wide_lenses
    for counter in survey.counters:
        counts = _count(counter, hand)
        if counts == _OVERFLOWED:
            uncounted = uncounted + counter.lenses
            continue
        for lens in counter.lenses:
            if (counts & lens.mask).bit_count() >= lens.fewest_bits:
                key = counts & lens.mask | lens.number
                seen = survey.by_counts.get(key)
                if seen is None:
                    seen = _learn(table, survey, lens, hand, key, steps)
                steps += seen.steps
                if seen.matches:
                    found.append(seen)
    for lens in uncounted:
        seen = _look_widely(table, survey, lens, hand, steps)
        steps += seen.steps
        if seen.matches:
            found.append(seen)
    if steps > limits.COMBO_SEARCH:
        Budget(table.number, len(hand), 0).spend(steps)
    return found


def is_small(found: list[Match]) -> bool:
    return sum(len(match.faces) for match in found) <= MOST_REMEMBERED


def sole_survivor(point: int, result: _Result, remembered: _Result | None) -> _Result:
    """Frees the workings of a search: all of them, if a Memo has its result."""
    if remembered is None:
        return tidy(point, result)
    release(point)
    return remembered


def _count(counter: Counter, hand: list[int]) -> int:
    """A list that names a card twice can have more copies than its count has room for."""
    units = counter.units
    counts = 0
    for face in hand:
        unit = units[face]
        if counts & unit and ((counts + unit) ^ counts ^ unit) & counter.edges:
            return _OVERFLOWED
        counts += unit
    return counts


def _learn(
    table: ComboTable, survey: Survey, lens: Lens, hand: list[int], key: int, spent: int
) -> Sighting:
    point = mark()
    budget = Budget(table.number, len(hand), spent)
    found = _search(table, survey, lens, _kinds_seen(lens, hand), budget)
    in_matches = 0
    for match in found:
        for face in match.faces:
            in_matches |= lens.bits[face]
    seen = Sighting(found, budget.spent - spent, lens.number, [key & in_matches | lens.number])
    if is_small(found):
        survey.by_counts.keep(key, seen)
    return sole_survivor(point, seen, survey.by_counts.get(key))


def _look_widely(
    table: ComboTable, survey: Survey, lens: Lens, hand: list[int], spent: int
) -> Sighting:
    point = mark()
    kinds = _kinds_seen(lens, hand)
    # It starts below zero, as a counted lens's signature never does.
    key = [-1 - lens.number, len(kinds)] + kinds  # noqa: RUF005
    seen = survey.by_cards.get(tuple(key))
    if seen is None:
        budget = Budget(table.number, len(hand), spent)
        found = _search(table, survey, lens, kinds, budget)
        seen = Sighting(found, budget.spent - spent, lens.number, key)
        if is_small(found) and len(kinds) <= MOST_REMEMBERED:
            survey.by_cards.keep(tuple(key), seen)
    return sole_survivor(point, seen, survey.by_cards.get(tuple(key)))


def _kinds_seen(lens: Lens, hand: list[int]) -> list[int]:
    return sorted([lens.kind[face] for face in hand if lens.kind[face] != NO_KIND])


def _search(
    table: ComboTable, survey: Survey, lens: Lens, kinds: list[int], budget: Budget
) -> list[Match]:
    piles = piles_of(kinds)
    found: list[Match] = []
    for recipe in lens.recipes:
        if not survey.strongest_only:
            found += matches_of(recipe, piles, budget)
        elif not found or could_outrank(recipe, found[0]):
            found = strongest(table, found + matches_of(recipe, piles, budget))
    return found
