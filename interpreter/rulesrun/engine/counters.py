"""Counters, and changes to them that wear off."""

from __future__ import annotations

from rulesrun.engine.events import NOTHING_SHOWN, record, show_card
from rulesrun.engine.machine import Machine, spend
from rulesrun.engine.records import Change, Kind
from rulesrun.engine.tables import ABSENT

# When a change wears off. Any other number is the phase whose end it waits for.
TURN_ENDS = -1
MY_NEXT_TURN = -2


def tell(m: Machine, slot: int, value: int) -> None:
    """A counter is about to be set."""
    audience = m.program.audiences[slot]
    if m.values[slot] != value and audience:
        card = m.program.card_with[slot]
        if card == ABSENT:
            record(m, Kind.COUNTER, ABSENT, [slot, value, ABSENT], NOTHING_SHOWN, audience)
        else:
            record(m, Kind.COUNTER, ABSENT, [slot, value, m.where[card]], [show_card(m, card)])


def reset(m: Machine, cards: list[int]) -> None:
    """Their counters are as they started, and nothing is left to wear off."""
    program = m.program
    spend(m, len(cards) + len(m.changes))
    for first in program.all_card_counters:
        for card in cards:
            m.values[first + card] = program.first_values[first + card]
    if m.changes:
        m.changes = [change for change in m.changes if program.card_with[change.slot] not in cards]


def restore_later(m: Machine, slot: int, when: int, player: int) -> None:
    _note(m, Change(when, _whose(m, when, player), slot, True, m.values[slot]))


def subtract_later(m: Machine, slot: int, when: int, player: int, amount: int) -> None:
    _note(m, Change(when, _whose(m, when, player), slot, False, amount))


def wear_off(m: Machine, when: int, whose: int) -> None:
    """Undoes the changes that are due, leaving later ones to the same counter in force."""
    for index in range(len(m.changes) - 1, -1, -1):
        if m.changes[index].when == when and m.changes[index].whose == whose:
            _undo(m, index)


def _whose(m: Machine, when: int, player: int) -> int:
    """Turns can be taken within a turn, so the end of one is known by its depth."""
    return max(1, len(m.outer_turns)) if when == TURN_ENDS else player


def _note(m: Machine, change: Change) -> None:
    spend(m, len(m.changes))
    m.changes = [*m.changes, change]


def _undo(m: Machine, index: int) -> None:
    changes = m.changes.copy()
    spend(m, len(changes))
    due = changes.pop(index)
    m.changes = changes
    added = 0
    for place in range(index, len(changes)):
        later = changes[place]
        if later.slot == due.slot and later.is_restore:
            # A later `set` covers it, so it is what that puts back that changes.
            value = due.amount + added if due.is_restore else later.amount - due.amount
            changes[place] = Change(later.when, later.whose, later.slot, True, value)
            return
        if later.slot == due.slot:
            added += later.amount
    value = due.amount + added if due.is_restore else m.values[due.slot] - due.amount
    tell(m, due.slot, value)
    m.values[due.slot] = value
