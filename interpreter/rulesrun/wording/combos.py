"""Says how a hand comes by its worth."""

from __future__ import annotations

from collections import Counter

from rulesrun.engine.combos import Solution
from rulesrun.ir.combo_model import Column, ComboTable
from rulesrun.ir.rules import Rules
from rulesrun.ir.types import Type

_GROUPS = {2: "pair of", 3: "three", 4: "four", 5: "five"}


def explain(table: ComboTable, solution: Solution) -> str:
    if not solution.matches:
        return "no combo 0"
    recipes = table.recipes
    if table.mode == "single" and table.ties is not None:
        return recipes[solution.matches[0].recipe].name
    text = " + ".join(f"{recipes[match.recipe].name} {match.worth}" for match in solution.matches)
    return text if len(solution.matches) == 1 else f"{text} = {solution.worth}"


def deciding_ranks(table: ComboTable, solution: Solution, rules: Rules) -> str:
    """What sets a hand apart from others with the same combo: `pair of Tens; Ace, Nine, Four`."""
    if table.mode != "single" or table.ties is None or not solution.matches:
        return ""
    match = solution.matches[0]
    run = next((term.running for term in table.recipes[match.recipe].terms if term.running), None)
    cells = run or table.ties
    names = rank_names(cells, rules)[1]
    counts = Counter(cells[face] or 0 for face in match.faces if face not in table.wild)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    words = {rank: names.get(rank, str(rank)) for rank in ranks}
    if run and ranks:
        return f"{words[min(ranks)]} to {words[max(ranks)]}"
    groups = [
        f"{_GROUPS.get(counts[rank], counts[rank])} {words[rank]}"
        + ("es" if words[rank].endswith(("s", "x")) else "s")
        for rank in ranks
        if counts[rank] > 1
    ]
    singles = [words[rank] for rank in ranks if counts[rank] == 1]
    return "; ".join(filter(None, [", ".join(groups), ", ".join(singles)]))


def rank_names(cells: Column, rules: Rules) -> tuple[str, dict[int, str]]:
    """The column of names that spells these numbers out, like Ace for 14, if there is one."""
    for column in (column for column in rules.columns.values() if column.type is Type.NAME):
        pairs = {(n, name) for n, name in zip(cells, column.values, strict=True) if n is not None}
        names = {n: rules.symbols[name].name for n, name in pairs if name is not None}
        if len(pairs) == len(names) == len({*names.values()}) > 1:
            return column.name, names
    return "", {}


def too_many_ways(table: ComboTable, cards: int) -> tuple[str, str]:
    """The message and the hint for a search that runs out of steps."""
    return (
        f"These {cards:,} cards can make the combos of {table.name} "
        "in too many ways to try them all.",
        "Look for combos among fewer cards, or make the combos need something narrower: "
        "an exact number of cards, named cards, or cards with something the same.",
    )
