"""The operations on values that are too long to write out in generated code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rulesrun.check.typed import ABSENT
from rulesrun.runtime import chance
from rulesrun.runtime.events import record
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.machine import Machine, endless
from rulesrun.syntax import limits

Item = TypeVar("Item")
# (worth, tie-break, table, cards, recipe). With recipe ABSENT, it is the best that `cards` can do.
Combo = tuple[int, tuple[int, ...], int, tuple[int, ...], int]
NO_COMBO: Combo = (0, (), ABSENT, (), ABSENT)
_COST_OF_SOLVING = 20


def metered(m: Machine, items: Sequence[Item]) -> Sequence[Item]:
    """Going through a list costs steps, so that no rule can hang."""
    m.fuel -= len(items)
    if m.fuel < 0:
        raise endless()
    return items


def bounded(number: int) -> int:
    if -limits.NUMBER <= number <= limits.NUMBER:
        return number
    raise Fault(f"A number here grew past {limits.NUMBER:,}.", "Use smaller numbers.")


def nonzero(divisor: int) -> int:
    if not divisor:
        raise Fault("This divides by 0.", "Check for that first, with `if`.")
    return divisor


def some(value: int, what: int) -> int:
    if value == ABSENT:
        noun, absent = [("player", "nobody"), ("card", "nothing"), ("name", "nothing")][what]
        hint = f"Check for that first: if ... is not {absent}"
        raise Fault(f"This needs a {noun}, but got `{absent}`.", hint)
    return value


def number_range(low: int, high: int) -> range:
    if high - low >= limits.LIST_LENGTH:
        raise Fault(f"This range has more than {limits.LIST_LENGTH:,} numbers.", "Narrow it.")
    return range(low, high + 1)


def union(m: Machine, first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    m.spend(len(first) + len(second))
    return list(dict.fromkeys((*first, *second)))


def without(m: Machine, items: Sequence[Item], others: Sequence[Item]) -> list[Item]:
    m.fuel -= len(items) + len(others)
    left_out = others if len(others) < 8 else set(others)
    return [item for item in items if item not in left_out]


def those_present(items: Iterable[Any]) -> list[Any]:
    return [item for item in dict.fromkeys(items) if item != ABSENT]


def with_best(
    pick: Callable[[list[Any]], Any], items: Sequence[Item], keys: list[Any]
) -> list[Item]:
    best = pick(keys)
    if keys.count(best) == 1:
        return [items[keys.index(best)]]
    return [item for item, key in zip(items, keys, strict=True) if key == best]


def cards_of_players(m: Machine, base: int, seats: Sequence[int]) -> list[int]:
    cards: list[int] = []
    for seat in seats:
        cards += m.zones[base + seat]
    m.fuel -= len(cards) >> 4
    return cards


def end_item(items: Sequence[Item], index: int, nothing: Item) -> Item:
    return items[index] if items else nothing


def top_few(items: Sequence[Item], count: int) -> Sequence[Item]:
    return items[-count:] if count > 0 else ()


def position(cards: Sequence[int], place: int) -> int:
    return cards[-place] if 0 < place <= len(cards) else ABSENT


def random_item(m: Machine, items: Sequence[Item], nothing: Item) -> Item:
    if not items:
        return nothing
    m.chance, index = chance.below(m.chance, len(items))
    if m.script and m.script[1]:
        index = m.script[1][0] % len(items)
        m.script = m.script[0], m.script[1][1:]
    return items[index]


def around(m: Machine, first: int) -> Sequence[int]:
    """The players still in, in the order of play, from `first`."""
    seats, active = m.program.rounds[m.direction][first], m.active
    return seats if len(active) == len(seats) else [seat for seat in seats if seat in active]


def next_player(m: Machine, seat: int) -> int:
    count = len(m.pools)
    seat = (seat + m.direction) % count
    return seat if seat in m.active else end_item(around(m, seat), 0, ABSENT)


def owner_of(m: Machine, card: int) -> int:
    return ABSENT if card == ABSENT else m.program.owner[m.where[card]]


def best(m: Machine, table: int, cards: Sequence[int]) -> Combo:
    m.spend(_COST_OF_SOLVING + len(cards))
    solution = m.program.solve(table, _hand(m, cards))
    if m.log is not None or m.program.coverable:
        for match in solution.matches:
            note_combo(m, table, match.recipe, cards)
    return solution.worth, tuple(solution.tie), table, tuple(cards), ABSENT


def matches(m: Machine, table: int, cards: Sequence[int]) -> list[Combo]:
    found = m.program.matches(table, _hand(m, cards))
    m.spend(_COST_OF_SOLVING + len(cards) * (1 + len(found)))
    if m.program.coverable:
        m.program.combos_made.update((table, match.recipe) for match in found)
    return [(c.worth, tuple(c.tie), table, _cards_for(m, c.faces, cards), c.recipe) for c in found]


def makes(m: Machine, table: int, cards: Sequence[int], recipe: int) -> bool:
    m.spend(_COST_OF_SOLVING + len(cards))
    for match in m.program.matches(table, _hand(m, cards)):
        if len(match.faces) == len(cards) and recipe in (ABSENT, match.recipe):
            note_combo(m, table, match.recipe, cards)
            return True
    return False


def combo_cards(m: Machine, combo: Combo) -> Sequence[int]:
    _, _, table, cards, recipe = combo
    if table == ABSENT or recipe != ABSENT:
        return cards
    combos = m.program.combo_tables[table]
    used: list[int] = []
    for match in m.program.solve(table, _hand(m, cards)).matches:
        shares = combos.shares_cards
        free = [c for c in cards if shares or c not in used or combos.reusable[m.faces[c]]]
        used += _cards_for(m, match.faces, free)
    return list(dict.fromkeys(used))


def combo_name(m: Machine, combo: Combo) -> int:
    """The name of the combo, or of the strongest one in a scored hand."""
    _, _, table, cards, recipe = combo
    if table != ABSENT and recipe == ABSENT:
        found = m.program.solve(table, _hand(m, cards)).matches
        recipe = found[0].recipe if found else ABSENT
    return ABSENT if recipe == ABSENT else m.program.rules.combos[table].symbols[recipe]


def note_combo(m: Machine, table: int, recipe: int, cards: Sequence[int]) -> None:
    if recipe == ABSENT:
        return
    if m.program.coverable:
        m.program.combos_made.add((table, recipe))
    if m.log is not None:
        combos = m.program.rules.combos[table]
        player = max((owner_of(m, card) for card in cards), default=ABSENT)
        name = combos.table.recipes[recipe].name
        record(m, "combo", player, audience=0, table=combos.name, name=name)


def _hand(m: Machine, cards: Sequence[int]) -> list[int]:
    return [*map(m.faces.__getitem__, cards)]


def _cards_for(m: Machine, faces: Sequence[int], cards: Sequence[int]) -> tuple[int, ...]:
    by_face: dict[int, list[int]] = {}
    for card in cards:
        by_face.setdefault(m.faces[card], []).append(card)
    return tuple(by_face[face].pop() for face in faces)
