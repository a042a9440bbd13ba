"""Combos as values: what cards in play make by a combo table."""

from __future__ import annotations

from rulesrun.engine import combos
from rulesrun.engine.combos import Match, Solution
from rulesrun.engine.events import NOBODY, NOTHING_SHOWN, record
from rulesrun.engine.lists import distinct, owner_of
from rulesrun.engine.machine import Machine, spend
from rulesrun.engine.records import Combo, Kind
from rulesrun.engine.tables import ABSENT

_COST_OF_SOLVING = 20


def best(m: Machine, table: int, cards: list[int]) -> Combo:
    spend(m, _COST_OF_SOLVING + len(cards))
    solution = _solve(m, table, cards)
    if m.is_recording or m.program.is_for_tests:
        for match in solution.matches:
            note(m, table, match.recipe, cards)
    return Combo(solution.worth, solution.tie, table, ABSENT, cards.copy())


def matches(m: Machine, table: int, cards: list[int]) -> list[Combo]:
    found = _matches(m, table, cards)
    spend(m, _COST_OF_SOLVING + len(cards) * (1 + len(found)))
    for match in found:
        _mark_reached(m, table, match.recipe)
    return [Combo(c.worth, c.tie, table, c.recipe, _cards_for(m, c.faces, cards)) for c in found]


def makes(m: Machine, table: int, cards: list[int], recipe: int) -> bool:
    spend(m, _COST_OF_SOLVING + len(cards))
    for match in _matches(m, table, cards):
        if len(match.faces) == len(cards) and (recipe == ABSENT or recipe == match.recipe):
            note(m, table, match.recipe, cards)
            return True
    return False


def cards_of(m: Machine, combo: Combo) -> list[int]:
    if combo.table == ABSENT or combo.recipe != ABSENT:
        return combo.cards
    table = m.program.combos[combo.table]
    used: list[int] = []
    for match in _solve(m, combo.table, combo.cards).matches:
        free = [
            card
            for card in combo.cards
            if table.shares_cards or card not in used or table.reusable[m.faces[card]]
        ]
        used += _cards_for(m, match.faces, free)
    return distinct(used)


def name_of(m: Machine, combo: Combo) -> int:
    """The name of the combo, or of the strongest one in a scored hand."""
    recipe = combo.recipe
    if combo.table != ABSENT and recipe == ABSENT:
        found = _solve(m, combo.table, combo.cards).matches
        recipe = found[0].recipe if found else ABSENT
    return ABSENT if recipe == ABSENT else m.program.recipe_names[combo.table][recipe]


def rank_of(combo: Combo) -> list[int]:
    return [combo.worth, *combo.tie]


def contains(found: list[Combo], combo: Combo) -> bool:
    return any(are_same(other, combo) for other in found)


def are_same(one: Combo, other: Combo) -> bool:
    return one.table == other.table and one.recipe == other.recipe and one.cards == other.cards


def without(m: Machine, found: list[Combo], others: list[Combo]) -> list[Combo]:
    spend(m, len(found) + len(others) + (len(found) * len(others) >> 6))
    return [combo for combo in found if not contains(others, combo)]


def union(m: Machine, first: list[Combo], second: list[Combo]) -> list[Combo]:
    return first + without(m, second, first)


def same_items(m: Machine, first: list[Combo], second: list[Combo]) -> bool:
    return len(first) == len(second) and not without(m, first, second)


def note_chosen(m: Machine, combo: Combo) -> None:
    note(m, combo.table, combo.recipe, combo.cards)


def note(m: Machine, table: int, recipe: int, cards: list[int]) -> None:
    """For statistics and coverage."""
    if recipe == ABSENT:
        return
    _mark_reached(m, table, recipe)
    if m.is_recording and not m.is_peeking:
        record(m, Kind.COMBO, _holder_of(m, cards), [table, recipe], NOTHING_SHOWN, NOBODY)


def denial(seat: int, table: int, recipe: int) -> int:
    """As a machine's `denied_combo`, it means that this seat's cards never make this recipe."""
    return (recipe << 20 | table) << 8 | seat + 1


def _solve(m: Machine, table: int, cards: list[int]) -> Solution:
    solution = combos.solve(m.program.combos[table], _faces(m, cards))
    if m.denied_combo != ABSENT and any(_is_denied(m, table, c, cards) for c in solution.matches):
        return combos.score(m.program.combos[table], _matches(m, table, cards), _faces(m, cards))
    return solution


def _matches(m: Machine, table: int, cards: list[int]) -> list[Match]:
    found = combos.matches(m.program.combos[table], _faces(m, cards))
    if m.denied_combo == ABSENT:
        return found
    return [match for match in found if not _is_denied(m, table, match, cards)]


def _is_denied(m: Machine, table: int, match: Match, cards: list[int]) -> bool:
    return m.denied_combo == denial(_holder_of(m, cards), table, match.recipe)


def _holder_of(m: Machine, cards: list[int]) -> int:
    return max((owner_of(m, card) for card in cards), default=ABSENT)


def _mark_reached(m: Machine, table: int, recipe: int) -> None:
    if m.program.is_for_tests:
        m.reached[m.program.first_recipe_mark[table] + recipe] = True


def _faces(m: Machine, cards: list[int]) -> list[int]:
    faces = m.faces
    return [faces[card] for card in cards]


def _cards_for(m: Machine, faces: list[int], cards: list[int]) -> list[int]:
    """A card for each face, taking the last of several copies first."""
    left = cards.copy()
    found: list[int] = []
    for face in faces:
        index = len(left) - 1
        while m.faces[left[index]] != face:
            index -= 1
        found.append(left.pop(index))
    return found
