"""Zones in which each card lies face up or face down. Such a zone shows nothing by itself: a card
is known to all for as long as it lies face up."""

from __future__ import annotations

from rulesrun.engine.events import record, show_cards
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine, all_seats, lies_face_up
from rulesrun.engine.records import Kind
from rulesrun.engine.tables import ONLOOKERS
from rulesrun.subset import Fault


def turn(m: Machine, cards: list[int], is_up: bool) -> None:
    for card in cards:
        zone = m.where[card]
        check_can_lie(m, zone, is_up)
        if lies_face_up(m, card) != is_up:
            lay(m, [card], is_up)
            if m.is_recording:
                owner = m.program.zones[zone].owner
                record(m, Kind.TURN_OVER, owner, [zone, int(is_up)], [show_cards(m, [card])])


def check_can_lie(m: Machine, number: int, is_up: bool) -> None:
    zone = m.program.zones[number]
    if not zone.is_mixed and zone.is_face_up != is_up:
        raise Fault(Trouble.CANNOT_LIE_SO, number, int(is_up))


def lay(m: Machine, cards: list[int], is_up: bool) -> None:
    m.steps_left -= len(m.where) >> 7
    is_down = m.is_down.copy() if m.is_down else [0] * len(m.where)
    for card in cards:
        is_down[card] = int(not is_up)
        if is_up:
            show(m, card)
    m.is_down = is_down


def show(m: Machine, card: int) -> None:
    m.known[card] |= all_seats(m.program) | ONLOOKERS


def show_tops(m: Machine, zones: list[int]) -> None:
    """For piles that are face down but for the top card."""
    for zone in zones:
        if m.zones[zone] and not m.known[m.zones[zone][-1]] & ONLOOKERS:
            card, owner = m.zones[zone][-1], m.program.zones[zone].owner
            show(m, card)
            record(m, Kind.TURN_OVER, owner, [zone, 1], [show_cards(m, [card])])
