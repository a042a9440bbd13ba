"""Asking a player. Each question returns True if the game must wait, and otherwise sets the answer.

The answer is one of the options. DECLINE also stands for having had nothing to choose from.
"""

from __future__ import annotations

from rulesrun.engine import targets
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import DECIDING, Machine
from rulesrun.engine.options import (
    DECLINE,
    DONE,
    ITEM,
    TEXT,
    item_of,
    numbered,
    option,
    options_for,
)
from rulesrun.engine.records import NO_COMBOS, Combo
from rulesrun.engine.tables import (
    CARDS,
    CARDS_OF_ONE_ZONE,
    COMBOS,
    NO_ITEMS,
    PLAYERS,
    TARGETS,
    ZONES,
)
from rulesrun.subset import Fault

# An answer that nobody is asked for: all that is left, which is in the machine's `numbers`.
_THE_REST = -3


def ask(m: Machine, site: int, seat: int, options: list[int]) -> bool:
    m.pause = DECIDING
    m.asked = seat
    m.site = site
    m.options = options
    return True


def choose(m: Machine, site: int, seat: int, kind: int, items: list[int], into: int) -> bool:
    is_optional = m.program.sites[site].is_optional
    if not items:
        if not is_optional:
            raise Fault(Trouble.TOO_FEW_TO_CHOOSE, seat, 1, 0)
        m.answer = DECLINE
        return False
    m.numbers = NO_ITEMS
    options = options_for(m, seat, kind, items)
    if is_optional:
        options.append(DECLINE)
    elif len(options) == 1 and _is_in_plain_view(m, kind, items):
        m.answer = options[0]
        return False
    m.into, m.chosen = into, NO_ITEMS
    m.least, m.most = 1, 1
    return ask(m, site, seat, options)


def choose_combo(m: Machine, site: int, seat: int, combos: list[Combo], into: int) -> bool:
    m.combos = NO_COMBOS
    return choose(m, site, seat, COMBOS, numbered(m, combos), into)


def chosen_combo(m: Machine) -> Combo:
    return m.combos[m.answer & ITEM]


def choose_more(
    m: Machine,
    site: int,
    seat: int,
    kind: int,
    items: list[int],
    into: int,
    chosen: list[int],
    least: int,
    most: int,
) -> bool:
    """Asks for the next of several items. Any answer below 0 completes the choice."""
    left, asked_at = items.copy(), m.program.sites[site]
    m.steps_left -= len(left) * (1 + len(chosen) // 8)
    for item in chosen:
        if item in left:
            left.remove(item)
    may_decline = asked_at.is_optional and not chosen
    needed = least - len(chosen)
    if len(left) < needed or (may_decline and not left):
        if not may_decline:
            raise Fault(Trouble.TOO_FEW_TO_CHOOSE, seat, least, len(items))
        m.answer = DECLINE
        return False
    if len(chosen) >= most or not left:
        m.answer = DONE
        return False
    if len(left) == needed and not may_decline and (needed == 1 or not asked_at.is_ordering):
        if kind <= CARDS_OF_ONE_ZONE:
            # Cards taken unasked from a hand must not keep its order.
            left.sort(key=lambda c: m.faces[c] if m.program.zones[m.where[c]].is_hand else 0)
        m.answer, m.numbers = _THE_REST, left
        return False
    m.numbers = NO_ITEMS
    options = options_for(m, seat, kind, left)
    if may_decline or needed <= 0:
        options.append(DECLINE if may_decline else DONE)
    m.into, m.chosen = into, chosen
    m.least, m.most = least, most
    return ask(m, site, seat, options)


def with_answer(m: Machine, chosen: list[int]) -> list[int]:
    if m.answer >= 0:
        return [*chosen, item_of(m, m.answer)]
    return chosen + m.numbers if m.answer == _THE_REST else chosen


def confirm(m: Machine, site: int, seat: int, text: int) -> bool:
    return ask(m, site, seat, [option(TEXT, text), DECLINE])


def _is_in_plain_view(m: Machine, kind: int, items: list[int]) -> bool:
    """Skipping any other question could tell the table that there was only one answer."""
    if kind == TARGETS:
        cards = targets.cards_among(items)
        return not cards or _is_in_plain_view(m, CARDS, cards)
    if kind > CARDS_OF_ONE_ZONE:
        return kind in [PLAYERS, ZONES]
    zones = m.program.zones
    return zones[m.where[items[0]]].is_face_up and all(zones[m.where[c]].is_face_up for c in items)
