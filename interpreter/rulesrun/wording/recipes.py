"""A table of combos in a player's words."""

from __future__ import annotations

from rulesrun.ir.combo_model import Column, ComboTable, Recipe, Term
from rulesrun.ir.rules import Rules
from rulesrun.syntax import limits
from rulesrun.wording.combos import rank_names
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing

_MODES = {
    "partition": "Combos add up. Each card counts once",
    "single": "Only your best combo counts",
    "every": "Every match counts, even with shared cards",
}


def how_they_count(table: ComboTable, rules: Rules) -> str:
    words = _MODES[table.mode]
    if table.reusable:
        words += f", but one {_kind(table.reusable, rules)} can serve any number of combos"
    if table.ties:
        words += f". Between equal combos, the higher {_measure(table.ties, rules)} wins"
    if table.wild:
        words += f". Wild: {_kind(table.wild, rules)}"
    return words + "."


def worth(recipe: Recipe, rules: Rules) -> str:
    if recipe.by_count:
        return f"{', '.join(map(str, recipe.by_count))} by number of cards"
    if recipe.worth_column:
        return f"its cards' {_title(recipe.worth_column, rules)}"
    return f"{recipe.per_card} a card" if recipe.per_card else str(recipe.worth)


def needs(recipe: Recipe, rules: Rules) -> str:
    words = listing([_term(term, rules, index > 0) for index, term in enumerate(recipe.terms)])
    return words + ". If you can make it, it scores alone" * recipe.exclusive


def _term(term: Term, rules: Rules, is_later: bool) -> str:
    least, most = term.least, term.most
    count = f"{least} {'or' if most == least + 1 else 'to'} {most}"
    count = str(least) if least == most else f"{least} or more" if most >= limits.CARDS else count
    kind = _kind(term.faces, rules)
    if kind == "card":
        is_plain = not (term.same or term.different or term.running or term.total)
        kind = "other " * (is_later and is_plain) + ("card" if most == 1 else "cards")
    words = [count, kind]
    words += [f"of one {_title(cells, rules)}" for cells in term.same]
    words += [f"with no {_title(cells, rules)} twice" for cells in term.different]
    if term.running:
        words.append(_run(term, term.running, rules))
    if term.total and not _only_run(term):
        words.append(f"adding up to {term.total[1]} in {_title(term.total[0], rules)}")
    return " ".join(words) + " (only the longest counts)" * term.longest


def _run(term: Term, cells: Column, rules: Rules) -> str:
    names = rank_names(cells, rules)[1]
    if only := _only_run(term):
        return f"in a run from {names.get(only[0], only[0])} to {names.get(only[-1], only[-1])}"
    if names:
        return f"in a run ({names[min(names)]} low, {names[max(names)]} high)"
    return f"in a run by {_title(cells, rules)}"


def _only_run(term: Term) -> range | None:
    """A run's length and total settle which cards it has."""
    if not term.total or term.total[0] != term.running or not 0 < term.least == term.most:
        return None
    first, rest = divmod(term.total[1] - sum(range(term.least)), term.least)
    return None if rest else range(first, first + term.least)


def _kind(faces: frozenset[int], rules: Rules) -> str:
    if len(faces) == len(rules.faces) > 1:
        return "card"
    stand_ins = [
        {i for i, f in enumerate(rules.faces) if s.id in f.counts_as} for s in rules.symbols
    ]
    fitting = (
        s for s, more in zip(rules.symbols, stand_ins, strict=True) if s.faces | more == faces
    )
    names = [rules.faces[face].name for face in sorted(faces)]
    if len(names) == 1:
        return names[0]
    return next((symbol.name for symbol in fitting), " or ".join(names))


def _measure(cells: Column, rules: Rules) -> str:
    return spaced(rank_names(cells, rules)[0]) or _title(cells, rules)


def _title(cells: Column, rules: Rules) -> str:
    return next((spaced(c.name) for c in rules.columns.values() if c.values == cells), "kind")
