"""Finds every way to make a recipe: fills each term, and joins fillings that share no card."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.combos.budget import CARDS_PER_STEP, Budget
from rulesrun.engine.combos.model import Match, Recipe
from rulesrun.engine.combos.piles import Pile, size_of, tally_of, without
from rulesrun.engine.combos.terms import Filling, Wanted, fillings


@define
class _Joined:
    """The first few terms filled, and the cards that this leaves, packed."""

    filling: Filling
    left: list[int]


def matches_of(recipe: Recipe, hand: list[Pile], budget: Budget) -> list[Match]:
    """Each distinct match, with its best tie."""
    usable = [pile for pile in hand if recipe.uses[pile.face]]
    by_term = _fill_terms(recipe, usable, budget)
    if not by_term:
        return []
    found = by_term[0] if len(by_term) == 1 else _join(by_term, usable, budget)
    found = [filling for filling in found if filling.is_natural]
    if recipe.longest_only:
        found = _longest(found, usable, budget)
    return [
        Match(_worth(recipe, filling.faces), filling.tie, recipe.number, sorted(filling.faces))
        for filling in found
    ]


def _fill_terms(recipe: Recipe, hand: list[Pile], budget: Budget) -> list[list[Filling]]:
    """The fillings of each term. Empty if any term has none."""
    terms = recipe.terms
    slack = size_of(hand) - recipe.least
    if slack < 0 or not hand:
        return []
    by_term: list[list[Filling]] = [[] for _ in terms]
    for index in recipe.fill_order:
        term = terms[index]
        most = min(term.most, term.least + slack)
        wanted = Wanted(term.least, most, recipe.fullest_only, len(terms) > 1)
        by_term[index] = fillings(term, hand, wanted, budget)
        if not by_term[index]:
            return []
    return by_term


def _join(by_term: list[list[Filling]], hand: list[Pile], budget: Budget) -> list[Filling]:
    tally = tally_of(hand, budget)
    joined = [_Joined(Filling([], [], False), tally.whole)]
    for choices in by_term:
        packed = [tally.pack(filling.faces, budget) for filling in choices]
        grown: list[_Joined] = []
        for start in joined:
            budget.spend(tally.steps * len(choices))
            for more, cards in zip(choices, packed, strict=True):
                if tally.holds(start.left, cards):
                    both = _followed_by(start.filling, more)
                    budget.keep(len(both.faces))
                    grown.append(_Joined(both, without(start.left, cards)))
        joined = _best_ties([way for way in grown if way.filling.is_natural])
        joined += _best_ties([way for way in grown if not way.filling.is_natural])
    return [way.filling for way in joined]


def _followed_by(first: Filling, second: Filling) -> Filling:
    is_natural = first.is_natural or second.is_natural
    return Filling(first.faces + second.faces, first.tie + second.tie, is_natural)


def _best_ties(ways: list[_Joined]) -> list[_Joined]:
    """Of the ways that use the same cards, keeps the one with the best tie."""
    kept: list[_Joined] = []
    for way in sorted(ways, key=lambda way: way.left):
        if not kept or kept[-1].left != way.left:
            kept.append(way)
        elif way.filling.tie > kept[-1].filling.tie:
            kept[-1] = way
    return kept


def _longest(found: list[Filling], hand: list[Pile], budget: Budget) -> list[Filling]:
    """Drops each filling that lies within another."""
    tally = tally_of(hand, budget)
    kept: list[Filling] = []
    packed: list[list[int]] = []
    for filling in sorted(found, key=lambda filling: -len(filling.faces)):
        cards = tally.pack(filling.faces, budget)
        budget.spend(tally.steps * len(kept) // CARDS_PER_STEP)
        if not any(tally.holds(larger, cards) for larger in packed):
            kept.append(filling)
            packed.append(cards)
    return kept


def _worth(recipe: Recipe, faces: list[int]) -> int:
    worth = recipe.worth + recipe.per_card * len(faces)
    if recipe.card_worth:
        worth += sum(recipe.card_worth[face] for face in faces)
    if recipe.by_count:
        worth += recipe.by_count[min(len(faces) - recipe.least, len(recipe.by_count) - 1)]
    return worth
