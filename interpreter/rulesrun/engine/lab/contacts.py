"""How each seat meets each card and action in one game: by the deal, or among its choices."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.lab.items import PACK, PILE, Catalogue
from rulesrun.engine.machine import Machine, Program
from rulesrun.engine.options import ITEM, PLACED_BY_ZONE, RULE, action_of, card_of, form_of
from rulesrun.engine.records import Event, Kind
from rulesrun.engine.tables import ABSENT


@define(eq=False)
class Contact:
    """Of one seat with one item. Each field is about the first time, and ABSENT until then."""

    # How long the record was when the seat could either use it or not, and where the card lay.
    offered_at: int = ABSENT
    zone: int = ABSENT
    # The decisions at which it did so, and did not.
    used_at: int = ABSENT
    refused_at: int = ABSENT
    # The event in which chance brought the card, the shuffle that this came of, and how many
    # copies had left the pile since.
    dealt_at: int = ABSENT
    shuffle: int = ABSENT
    copies_gone: int = 0


def new_contacts(program: Program, catalogue: Catalogue) -> list[list[Contact]]:
    """By seat, then by item. Places, which are numbered last, have none."""
    return [[Contact() for _ in range(catalogue.of_zone[0])] for _ in range(program.seats)]


def note_choice(
    contacts: list[Contact], m: Machine, catalogue: Catalogue, place: int, decision: int, heard: int
) -> None:
    """The asked seat is about to answer with the option at `place`."""
    items: list[int] = []
    for option in m.options:
        card = _card_used(m, option)
        if card != ABSENT and m.faces[card] not in items:
            items.append(m.faces[card])
            if contacts[m.faces[card]].offered_at == ABSENT:
                contacts[m.faces[card]].zone = m.where[card]
        action = _action_used(catalogue, option)
        if action != ABSENT and action not in items:
            items.append(action)
    for item in items:
        contact = contacts[item]
        using = [uses(m, catalogue, option, item, contact.zone) for option in m.options]
        if any(using) and not all(using):
            if contact.offered_at == ABSENT:
                contact.offered_at = heard
            if using[place] and contact.used_at == ABSENT:
                contact.used_at = decision
            if not using[place] and contact.refused_at == ABSENT:
                contact.refused_at = decision


def uses(m: Machine, catalogue: Catalogue, option: int, item: int, zone: int) -> bool:
    """A card is used by picking it from the zone where it was first on offer, as a hand or a
    market. Picking it later, as a target say, is not that."""
    if zone == ABSENT:
        return _action_used(catalogue, option) == item
    card = _card_used(m, option)
    return card != ABSENT and m.faces[card] == item and m.where[card] == zone


def note_deals(
    contacts: list[list[Contact]], program: Program, catalogue: Catalogue, log: list[Event]
) -> None:
    is_shuffled = [False] * len(program.zones)
    for event in log:
        if event.kind == Kind.SHUFFLE:
            is_shuffled[event.numbers[0]] = True
    # By zone: the shuffle that its order comes from, and the faces that have left it since.
    shuffle_of = [ABSENT] * len(program.zones)
    gone: list[list[int]] = [[] for _ in program.zones]
    shuffles = 0
    for index, event in enumerate(log):
        if event.kind == Kind.SHUFFLE:
            shuffle_of[event.numbers[0]], gone[event.numbers[0]] = shuffles, []
            shuffles += 1
        if event.kind != Kind.MOVE or shuffle_of[event.numbers[0]] == ABSENT:
            continue
        source, to = event.numbers[0], event.numbers[1]
        taker = program.zones[to].owner
        seat = program.zones[source].owner if taker == ABSENT else taker
        if catalogue.roles[to] == PILE and not is_shuffled[to]:
            shuffle_of[to] = shuffle_of[source]
        is_kept = catalogue.roles[to] != PACK and catalogue.roles[to] != PILE
        for face in event.shown[0].items:
            if seat != ABSENT and is_kept and contacts[seat][face].dealt_at == ABSENT:
                contact = contacts[seat][face]
                contact.dealt_at, contact.shuffle = index, shuffle_of[source]
                contact.copies_gone = gone[source].count(face)
            gone[source].append(face)


def _action_used(catalogue: Catalogue, option: int) -> int:
    if option < 0 or form_of(option) >= RULE or action_of(option) == ABSENT:
        return ABSENT
    return ABSENT if card_of(option) != ABSENT else catalogue.of_routine[action_of(option)]


def _card_used(m: Machine, option: int) -> int:
    """Not a rival's card, one that is thrown away unseen, or one picked in place of its effect."""
    if option < 0 or form_of(option) >= RULE:
        return ABSENT
    if card_of(option) != ABSENT or form_of(option) > PLACED_BY_ZONE:
        return card_of(option)
    card, zones = option & ITEM, m.program.zones
    owner = zones[m.where[card]].owner
    if owner != ABSENT and owner != m.asked:
        return ABSENT
    is_moved = action_of(option) == ABSENT and m.into != ABSENT
    if is_moved and zones[m.into].owner == ABSENT and not zones[m.into].is_face_up:
        return ABSENT
    for action in m.program.routines:
        if action.face == m.faces[card] and action.sources:
            return ABSENT if action.sources[m.asked] == m.where[card] else card
    return card
