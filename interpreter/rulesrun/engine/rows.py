"""Zones as values: finding a pile of a row, and the cards of several piles."""

from __future__ import annotations

from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine
from rulesrun.engine.tables import ABSENT, BOX, NO_ITEMS
from rulesrun.subset import Fault


def pile(firsts: list[int], keys: list[int], key: int) -> int:
    """`firsts` has each pile's zone number, which is the first seat's if each player has one."""
    if key not in keys:
        raise Fault(Trouble.NO_SUCH_PILE, firsts[0], key)
    return firsts[keys.index(key)]


def piles(firsts: list[int], owners: list[int]) -> list[int]:
    return [first + owner for owner in owners for first in firsts]


def cards_in(m: Machine, places: list[int]) -> list[int]:
    cards: list[int] = []
    for place in places:
        cards += m.zones[place]
    m.steps_left -= (len(cards) + len(places)) >> 7
    return cards


def tops(m: Machine, places: list[int]) -> list[int]:
    m.steps_left -= len(places) >> 7
    return [m.zones[place][-1] for place in places if m.zones[place]]


def above(m: Machine, card: int) -> list[int]:
    if card == ABSENT or m.where[card] == m.program.unmade:
        return NO_ITEMS
    held = m.zones[m.where[card]]
    m.steps_left -= len(held) >> 7
    return held[held.index(card) + 1 :]


def zone_of(m: Machine, card: int) -> int:
    """A token that is gone was last in the box."""
    return BOX if m.where[card] == m.program.unmade else m.where[card]
