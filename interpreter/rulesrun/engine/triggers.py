"""The queue of rules that cards have set off, and that have yet to run.

An entry is one number: the trigger, the player that it is for, and the card.
"""

from __future__ import annotations

from rulesrun.engine.machine import Machine
from rulesrun.engine.tables import Trigger

_CARD_BITS = 16
_SEAT_BITS = 8


def trigger_of(m: Machine, entry: int) -> Trigger:
    return m.program.triggers[entry >> (_CARD_BITS + _SEAT_BITS)]


def player_of(entry: int) -> int:
    return (entry >> _CARD_BITS) % (1 << _SEAT_BITS) - 1


def card_of(entry: int) -> int:
    return entry % (1 << _CARD_BITS)


def queue(m: Machine, triggers: list[int], player: int, cards: list[int]) -> None:
    entries = [
        _entry(number, player, card)
        for card in cards
        for number in triggers
        if is_about(m, m.program.triggers[number], card)
    ]
    if entries:
        m.waiting = m.waiting + entries


def is_replaced(m: Machine, triggers: list[int], player: int, card: int) -> bool:
    """Queues the first `instead` rule that applies. A rule never replaces what it does itself."""
    for number in triggers:
        trigger = m.program.triggers[number]
        if (
            is_about(m, trigger, card)
            and not is_running(m, trigger.routine)
            and m.program.tests[trigger.test](m, player, card)
        ):
            m.waiting = [*m.waiting, _entry(number, player, card)]
            return True
    return False


def claimed_cards(m: Machine) -> list[int]:
    """Cards that are spoken for, by `instead` rules that have yet to run."""
    return [card_of(entry) for entry in m.waiting if trigger_of(m, entry).is_instead]


def is_running(m: Machine, routine: int) -> bool:
    return any(frame.routine == routine for frame in m.frames)


def _entry(trigger: int, player: int, card: int) -> int:
    return (((trigger << _SEAT_BITS) + player + 1) << _CARD_BITS) + card


def is_about(m: Machine, trigger: Trigger, card: int) -> bool:
    return trigger.is_for_any_card or m.faces[card] in trigger.faces
