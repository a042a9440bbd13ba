"""Showing cards and facts, and hiding the order in which cards were put down."""

from __future__ import annotations

from rulesrun.engine import glimpses, knowledge
from rulesrun.engine.events import audience_of, record, seat_set, show_cards, show_items
from rulesrun.engine.faults import Trouble
from rulesrun.engine.lists import distinct
from rulesrun.engine.machine import Machine, all_seats, spend
from rulesrun.engine.options import position_of
from rulesrun.engine.records import EVERYONE, Clue, Kind, Query
from rulesrun.engine.tables import ABSENT, ONLOOKERS
from rulesrun.subset import Fault


def reveal(m: Machine, cards: list[int], seats: list[int], is_secret: int) -> None:
    spend(m, len(cards))
    seers = _seers(m, seats)
    for group in _by_zone(m, cards):
        number = m.where[group[0]]
        zone = m.program.zones[number]
        if zone.is_hand:
            knowledge.show_from_hand(m, group, number, seers)
        for card in group:
            m.known[card] |= seers
        if m.is_recording:
            audience = audience_of(m, seats) if is_secret else EVERYONE
            shown = [show_cards(m, group), show_items(seats)]
            record(m, Kind.REVEAL, zone.owner, [number], shown, audience)


def reveal_part(
    m: Machine,
    cards: list[int],
    column: int,
    value: int,
    is_whole: int,
    seats: list[int],
    is_secret: int,
) -> None:
    query, told = Query(column, value, is_whole != 0), audience_of(m, seats)
    for group in _by_zone(m, distinct(cards)):
        glimpses.learn(m, group, query, _seers(m, seats))
        if m.is_recording:
            zone = m.where[group[0]]
            places = [position_of(m, card) for card in group]
            answers = [glimpses.answer(m, query, m.faces[card]) for card in group]
            shown = [show_items(places), show_items(answers), show_items(seats)]
            numbers, owner = [zone, column, value, is_whole, told], m.program.zones[zone].owner
            record(m, Kind.GLIMPSE, owner, numbers, shown, told if is_secret else EVERYONE)


def reveal_that(m: Machine, zone: int, name: int, has: bool) -> None:
    """Makes it public that a zone has a card of this name, or has none."""
    pile, names_of = m.zones[zone], m.program.names_of
    if name == ABSENT or not (has or pile) or knowledge.has_clue(m, zone, name, has):
        return
    if any(name in names_of[m.faces[card]] for card in pile) != has:
        raise Fault(Trouble.UNTRUE_CLUE, zone, name, has)
    if m.is_recording:
        record(m, Kind.CLUE, m.program.zones[zone].owner, [zone, name, int(has)])
    if has:
        m.clues = [*m.clues, Clue(zone, name, True, 1)]
    else:
        m.lacks = [*m.lacks, Clue(zone, name, False, 0)]


def hide_order(m: Machine, cards: list[int], chooser: int) -> None:
    for group in _by_zone(m, cards):
        zone = m.program.zones[m.where[group[0]]]
        if len(group) > 1 and zone.blind and not zone.is_hand:
            knowledge.lose_track(m, zone.blind & ~(1 << chooser), group)


def _seers(m: Machine, seats: list[int]) -> int:
    seers = seat_set(seats)
    return seers | ONLOOKERS if seers == all_seats(m.program) else seers


def _by_zone(m: Machine, cards: list[int]) -> list[list[int]]:
    """Each run of cards that lie in one zone."""
    groups: list[list[int]] = []
    for card in cards:
        if groups and m.where[groups[-1][0]] == m.where[card]:
            groups[-1].append(card)
        else:
            groups.append([card])
    return groups
