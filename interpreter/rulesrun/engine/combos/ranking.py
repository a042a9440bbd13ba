"""How matches compare."""

from __future__ import annotations

from rulesrun.engine.combos.model import ComboTable, Match, Recipe


def strength(match: Match) -> list[int]:
    return [match.worth] + match.tie  # noqa: RUF005


def outranks(table: ComboTable, one: Match, other: Match) -> bool:
    """Whether one is scored rather than the other, where only one match can be."""
    is_exclusive = table.recipes[one.recipe].is_exclusive
    if is_exclusive != table.recipes[other.recipe].is_exclusive:
        return is_exclusive
    if one.worth != other.worth:
        return one.worth > other.worth
    if one.tie != other.tie:
        return one.tie > other.tie
    return one.recipe < other.recipe


def could_outrank(recipe: Recipe, match: Match) -> bool:
    """False only if no match of the recipe does."""
    has_fixed_worth = not recipe.per_card and not recipe.card_worth and not recipe.by_count
    return recipe.is_exclusive or not has_fixed_worth or recipe.worth >= match.worth


def strongest(table: ComboTable, found: list[Match]) -> list[Match]:
    """Those that none outranks, in the same order."""
    best: list[Match] = []
    for match in found:
        if not best or outranks(table, match, best[0]):
            best = [match]
        elif not outranks(table, best[0], match):
            best.append(match)
    return best


def in_table_order(found: list[Match]) -> list[Match]:
    return sorted(found, key=lambda match: [match.recipe] + match.faces)  # noqa: RUF005


def strongest_first(found: list[Match]) -> list[Match]:
    return sorted(found, key=lambda match: strength(match), reverse=True)
