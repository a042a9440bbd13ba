"""Says how a hand comes by its worth."""

from __future__ import annotations

from rulesrun.engine.combos import Solution
from rulesrun.ir.combo_model import ComboTable


def explain(table: ComboTable, solution: Solution) -> str:
    if not solution.matches:
        return "no combo 0"
    recipes = table.recipes
    if table.mode == "single" and table.ties is not None:
        return recipes[solution.matches[0].recipe].name
    text = " + ".join(f"{recipes[match.recipe].name} {match.worth}" for match in solution.matches)
    return text if len(solution.matches) == 1 else f"{text} = {solution.worth}"


def too_many_ways(table: ComboTable, cards: int) -> tuple[str, str]:
    """The message and the hint for a search that runs out of steps."""
    return (
        f"These {cards:,} cards can make the combos of {table.name} "
        "in too many ways to try them all.",
        "Look for combos among fewer cards, or make the combos need something narrower: "
        "an exact number of cards, named cards, or cards with something the same.",
    )
