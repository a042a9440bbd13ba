"""The operations on numbers and lists that are too long to write out in generated code."""

from __future__ import annotations

from typing import TypeVar

from rulesrun.engine import chance
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine, spend
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault
from rulesrun.syntax import limits

Item = TypeVar("Item")
# Past this length, sorting beats looking through a list again and again.
_SHORT = 24
_LARGEST = limits.NUMBER

_RUNGS = 12


def product(left: int, right: int) -> int:
    """Sums are bounded only when they are stored, so the two are checked before they overflow."""
    if left != 0 and abs(right) > _LARGEST // abs(left):
        raise Fault(Trouble.NUMBER_TOO_LARGE)
    return left * right


def nonzero(divisor: int) -> int:
    if divisor == 0:
        raise Fault(Trouble.DIVIDES_BY_ZERO)
    return divisor


def only_captain(captains: list[int], players: list[int]) -> int:
    if not players or any(captains[player] != captains[players[0]] for player in players):
        raise Fault(Trouble.NOT_ONE_TEAM)
    return captains[players[0]]


def cell_items(starts: list[int], items: list[int], cell: int) -> list[int]:
    """The items of a list in a cell lie from its start up to the next one."""
    return items[starts[cell] : starts[cell + 1]]


def item_at(items: list[int], place: int, nothing: int) -> int:
    return items[place - 1] if 0 < place <= len(items) else nothing


def ladder(low: int, high: int) -> list[int]:
    """A few amounts that stand for a whole range: its ends, its quarters and some round ones."""
    if high - low < _RUNGS:
        return list(range(low, high + 1))
    found = [low + (high - low) * quarter // 4 for quarter in range(5)]
    power = 1
    while power < high:
        for multiple in [1, 2, 5]:
            is_crowded = multiple == 2 and high > 100 * max(low, 1)
            if low < power * multiple < high and not is_crowded:
                found.append(power * multiple)
        power *= 10
    return sorted(distinct(found))


def number_range(low: int, high: int) -> list[int]:
    if high - low >= limits.LIST_LENGTH:
        raise Fault(Trouble.RANGE_TOO_LONG)
    return list(range(low, high + 1))


def copied(m: Machine, cards: list[int]) -> list[int]:
    m.steps_left -= len(cards) >> 7
    return cards.copy()


def distinct(items: list[int]) -> list[int]:
    """Each item where it first comes."""
    kept: list[int] = []
    if len(items) <= _SHORT:
        for item in items:
            if item not in kept:
                kept.append(item)
        return kept
    places = list(range(len(items)))
    places.sort(key=items.__getitem__)
    for index, place in enumerate(places):
        if index == 0 or items[place] != items[places[index - 1]]:
            kept.append(place)
    return [items[place] for place in sorted(kept)]


def union(m: Machine, first: list[int], second: list[int]) -> list[int]:
    spend(m, len(first) + len(second))
    return distinct(first + second)


def without(m: Machine, items: list[int], others: list[int]) -> list[int]:
    m.steps_left -= len(items) + len(others)
    return difference(items, others)


def difference(items: list[int], others: list[int]) -> list[int]:
    if len(others) <= _SHORT:
        return [item for item in items if item not in others]
    ordered = sorted(others)
    return [item for item in items if not _is_among(ordered, item)]


def _is_among(ordered: list[int], item: int) -> bool:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < item:
            low = middle + 1
        else:
            high = middle
    return low < len(ordered) and ordered[low] == item


def if_present(item: int) -> list[int]:
    return NO_ITEMS if item == ABSENT else [item]


def only_player(seats: list[int]) -> int:
    if len(seats) > 1:
        raise Fault(Trouble.SEVERAL_PLAYERS_FIT, seats[0], seats[1])
    return seats[0] if seats else ABSENT


def those_present(items: list[int]) -> list[int]:
    return [item for item in distinct(items) if item != ABSENT]


def among(values: list[int], allowed: list[int]) -> list[int]:
    """The different values that are among `allowed`, which is in order, and in that order."""
    kept: list[int] = []
    for value in sorted(values):
        if (not kept or kept[-1] != value) and _is_among(allowed, value):
            kept.append(value)
    return kept


def top_few(items: list[Item], count: int) -> list[Item]:
    return items[len(items) - min(max(count, 0), len(items)) :]


def position(cards: list[int], place: int) -> int:
    return cards[len(cards) - place] if 0 < place <= len(cards) else ABSENT


def random_item(m: Machine, items: list[Item], nothing: Item) -> Item:
    if not items:
        return nothing
    m.chance = chance.advanced(m.chance)
    index = chance.below(m.chance, len(items))
    if m.picks:
        index = m.picks[0] % len(items)
        m.picks = m.picks[1:]
    return items[index]


def cards_of_players(m: Machine, first_zone: int, seats: list[int]) -> list[int]:
    cards: list[int] = []
    for seat in seats:
        cards += m.zones[first_zone + seat]
    m.steps_left -= len(cards) >> 7
    return cards


def every_card(m: Machine) -> list[int]:
    spend(m, len(m.where))
    zones = m.zones if m.program.unmade == ABSENT else m.zones[: m.program.unmade]
    return [card for zone in zones for card in zone]


def owner_of(m: Machine, card: int) -> int:
    return ABSENT if card == ABSENT else m.program.zones[m.where[card]].owner
