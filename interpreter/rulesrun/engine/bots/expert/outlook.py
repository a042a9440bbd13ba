"""What the asked seat has before it, and how that describes a card, a player or the table."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.bots.expert.features import Features, band, joined, size
from rulesrun.engine.bots.expert.hunches import Odds, describe_held, describe_telling, odds_now
from rulesrun.engine.bots.expert.senses import (
    HIDDEN,
    PUBLIC,
    Senses,
    measured,
    pile_measured,
    pile_measures,
)
from rulesrun.engine.machine import Machine
from rulesrun.engine.play import Play, shared_table
from rulesrun.engine.records import Frame
from rulesrun.engine.tables import ABSENT, BOX, FIRST_PLAYER, NO_ITEMS, ONE, Given

# Larger piles than these are not looked through.
_MOST_OWN_CARDS, _MOST_OTHER_CARDS = 16, 5
# Only so many measures of a card are compared with those of the cards on the table.
_MEASURES_COMPARED = 4
_SELF, _PARTNER, _RIVAL, _NOBODY = range(4)
# The places of cards that the move under way has picked. Zones' places are from 0 up.
_CHOSEN, _GIVEN = -1, -2
# Each family of features has keys of its own.
_FACE, _LABEL, _AMOUNT, _MEASURE, _DIAL, _NEIGHBOUR, _RANK, _STAKES = range(8)
_WITHOUT, _LEFT, _WITH, _MADE, _SIZE, _SEAT, _TOP, _ACTION, _STAGE, _HUNCH = range(8, 18)


@define(eq=False)
class Outlook:
    m: Machine
    # While players decide at once, others' things are seen as they stood here.
    table: Machine
    senses: Senses
    seat: int
    team: list[int]
    # The action that the question is part of, or answers.
    action: Frame | None
    chosen: list[int]
    into: int
    odds: list[Odds]
    # The rest is filled in by `_look_round`: the cards in view, and their places.
    has_looked: bool = False
    near: list[int] = NO_ITEMS
    places: list[int] = NO_ITEMS
    # Of those of them that lie face up and are not the seat's: how many, and by measure, the
    # highest and the total.
    lying: int = 0
    highest: list[int] = NO_ITEMS
    totals: list[int] = NO_ITEMS

    def relation(self, other: int) -> int:
        if other < 0:
            return _NOBODY
        return _SELF if other == self.seat else _PARTNER if other in self.team else _RIVAL

    def place(self, zone: int) -> int:
        return self.senses.zone_kinds[zone] * 4 + self.relation(self.m.program.zones[zone].owner)

    def knows(self, card: int) -> bool:
        return self.m.known[card] >> self.seat & 1 == 1

    def cards_in(self, zone: int) -> list[int]:
        is_own = self.m.program.zones[zone].owner == self.seat
        return self.m.zones[zone] if is_own else self.table.zones[zone]


def new_outlook(play: Play, senses: Senses, team: list[int], is_choice: bool) -> Outlook:
    m = play.m
    frame = m.frames[-1]
    if frame.routine == ABSENT and frame.it != ABSENT:
        frame = m.frames[frame.it]
    is_action = frame.routine != ABSENT and not m.program.routines[frame.routine].is_phase
    chosen, into = m.chosen if is_choice else NO_ITEMS, m.into if is_choice else ABSENT
    action, odds = frame if is_action else None, odds_now(m, senses, m.asked)
    return Outlook(m, shared_table(play), senses, m.asked, team, action, chosen, into, odds)


def describe_table(look: Outlook, found: Features) -> None:
    """All that is the same whichever move is made."""
    m, senses, seats = look.m, look.senses, look.m.program.seats
    for dial in senses.table_dials:
        found.add_dial(_DIAL, dial, m.values[dial.slot], look.seat, seats)
    describe_player(look, found, _SEAT, look.seat)
    for number, zone in enumerate(m.program.zones):
        cards = look.cards_in(number)
        if number != BOX and (zone.owner == ABSENT or (seats == 2 and zone.owner != look.seat)):
            found.add(joined(_SIZE, look.place(number)) + band(len(cards)))
            if zone.owner == ABSENT and cards and zone.is_face_up:
                _describe_top(look, found, joined(_TOP, number), cards[-1])
    if look.action is not None:
        _describe_action(look, found, look.action)


def describe_player(look: Outlook, found: Features, key: int, player: int) -> None:
    senses, is_own = look.senses, player == look.seat
    m = look.m if is_own else look.table
    for dial in senses.seat_dials:
        found.add_dial(key, dial, m.values[dial.slot + player], player, m.program.seats)
    for which, measure in enumerate(senses.of_seats):
        if measure.secrecy == PUBLIC or (is_own and measure.secrecy != HIDDEN):
            value = measured(m, measure, player, player)
            found.add_number(joined(joined(key, _MEASURE), which), value)
    if not is_own:
        for which, odds in enumerate(look.odds):
            describe_held(m, odds, found, joined(joined(key, _HUNCH), which), player)
    for number, zone in enumerate(m.program.zones):
        if zone.owner == player:
            cards, place = m.zones[number], joined(joined(key, _SIZE), senses.zone_kinds[number])
            found.add(place + band(len(cards)))
            if zone.seers >> look.seat & 1 and 0 < len(cards) <= _MOST_OWN_CARDS:
                for card in cards:
                    found.add(joined(place, _FACE) + m.faces[card], 0.5)
                for which in range(pile_measures(m, senses) if is_own else 0):
                    value = pile_measured(m, senses, which, player, cards)
                    found.add_number(joined(joined(place, _MADE), which), value)


def describe_card(look: Outlook, found: Features, kind: int, card: int) -> None:
    """One that the seat knows, as the thing to choose."""
    m, senses, face = look.m, look.senses, look.m.faces[card]
    key = joined(kind, look.place(m.where[card]))
    _look_round(look)
    found.add(key)
    found.add(joined(key, _FACE) + face)
    for label in senses.labels[face]:
        found.add(joined(key, _LABEL) + label)
    stage = joined(joined(key, _STAGE), band(len(m.zones[m.where[card]]) - len(look.chosen)))
    for column, amount in enumerate(senses.amounts[face]):
        found.add(joined(key, _AMOUNT) + column, amount)
        found.add(stage + column, amount)
    for dial in senses.card_dials:
        found.add_dial(joined(key, _DIAL), dial, m.values[dial.slot + card], 0, m.program.seats)
    _describe_measures(look, found, key, card)
    if senses.likeness:
        likeness, neighbour = senses.likeness[face], joined(key, _NEIGHBOUR)
        for other, place in zip(look.near, look.places, strict=True):
            if other != card:
                found.add(joined(neighbour, place) + likeness[m.faces[other]])
    if pile_measures(m, senses):
        describe_taking(look, found, key, [*look.chosen, card], face)


def describe_taking(look: Outlook, found: Features, key: int, cards: list[int], name: int) -> None:
    """What becomes of the pile that the cards leave, and of the one that they join."""
    m, source = look.m, look.m.where[cards[-1]]
    held = m.zones[source]
    if m.program.zones[source].seers >> look.seat & 1 and len(held) <= _MOST_OWN_CARDS:
        rest = [card for card in held if card not in cards]
        for which in range(pile_measures(m, look.senses)):
            left = pile_measured(m, look.senses, which, look.seat, rest)
            found.add_number(joined(joined(key, _LEFT), which), left)
            found.add(joined(key, _WITHOUT) + which, min(abs(left), 100) / 4)
            found.add(joined(joined(joined(key, _WITHOUT), which), name) - 1, size(left) / 2)
    if look.into != ABSENT and m.program.zones[look.into].owner == look.seat:
        pile = [card for card in m.zones[look.into] if look.knows(card)] + cards
        for which in range(pile_measures(m, look.senses) if len(pile) <= _MOST_OWN_CARDS else 0):
            made = pile_measured(m, look.senses, which, look.seat, pile)
            found.add_number(joined(joined(key, _WITH), which), made)


def describe_fit(look: Outlook, found: Features, key: int, value: int, is_name: bool) -> None:
    """A name or a number, by the seat's own cards that have it."""
    m, count = look.m, 0
    _look_round(look)
    for card in look.near:
        if m.program.zones[m.where[card]].owner == look.seat and _has(
            look, m.faces[card], value, is_name
        ):
            count += 1
            for column, amount in enumerate(look.senses.amounts[m.faces[card]]):
                found.add(joined(key, _AMOUNT) + column, amount)
    found.add_number(joined(key, _SIZE), count)
    for which, odds in enumerate(look.odds):
        friend = given_player(look)
        if friend != ABSENT and friend != look.seat:
            has_it = [_has(look, face, value, is_name) for face in range(len(odds.copies))]
            describe_telling(m, odds, found, joined(joined(key, _HUNCH), which), friend, has_it)


def _has(look: Outlook, face: int, value: int, is_name: bool) -> bool:
    return value in (look.m.program.names_of[face] if is_name else look.senses.numbers[face])


def _describe_measures(look: Outlook, found: Features, key: int, card: int) -> None:
    values = [measured(look.m, measure, look.seat, card) for measure in look.senses.of_cards]
    for which, value in enumerate(values):
        found.add_number(joined(joined(key, _MEASURE), which), value)
        if which < len(look.highest):
            is_highest = value > look.highest[which]
            rank = joined(joined(joined(key, _RANK), which), 2 * band(look.lying) + is_highest)
            found.add(rank)
            for column, amount in enumerate(look.senses.amounts[look.m.faces[card]][:2]):
                found.add(rank + 1 + column, amount)
            for other, total in enumerate(look.totals):
                if total + values[other]:
                    found.add(joined(rank, _STAKES) + other, size(total + values[other]))


def _describe_top(look: Outlook, found: Features, key: int, card: int) -> None:
    """The top card of a shared pile, and what it would add to the seat's hand."""
    m, senses = look.m, look.senses
    found.add(key + m.faces[card], 0.5)
    for number, zone in enumerate(m.program.zones):
        held = m.zones[number]
        if zone.is_hand and zone.owner == look.seat and 0 < len(held) <= _MOST_OWN_CARDS:
            for other in held if senses.likeness else NO_ITEMS:
                found.add(joined(key, _NEIGHBOUR) + senses.likeness[m.faces[card]][m.faces[other]])
            for which in range(pile_measures(m, senses) if card not in held else 0):
                gain = pile_measured(m, senses, which, look.seat, [*held, card])
                gain -= pile_measured(m, senses, which, look.seat, held)
                found.add_number(joined(joined(key, _WITH), which), gain)


def _describe_action(look: Outlook, found: Features, action: Frame) -> None:
    key = joined(joined(_ACTION, action.routine), look.relation(action.me))
    found.add(key)
    found.add(joined(_ACTION, ABSENT) + look.relation(action.me))
    for given in look.m.program.routines[action.routine].given:
        if given.takes_player:
            found.add(joined(key, given.slot) + look.relation(_player_in(look.m, action, given)))
        elif given.shape == ONE:
            found.add(joined(key, given.slot) + band(action.numbers[given.slot]))
    for card in given_cards(look):
        found.add(joined(key, _GIVEN) + look.m.faces[card])
        for column, amount in enumerate(look.senses.amounts[look.m.faces[card]]):
            found.add(joined(key, _CHOSEN) + column, amount)


def given_cards(look: Outlook) -> list[int]:
    """The known cards that the action under way has been given, or has chosen."""
    action = look.action
    if action is None:
        return NO_ITEMS
    all_given = look.m.program.routines[action.routine].given
    cards = [action.numbers[given.slot] for given in all_given if given.takes_card]
    return [card for card in cards if 0 <= card < FIRST_PLAYER and look.knows(card)]


def given_player(look: Outlook) -> int:
    action = look.action
    if action is not None:
        for given in look.m.program.routines[action.routine].given:
            if given.takes_player:
                return _player_in(look.m, action, given)
    return ABSENT


def _player_in(m: Machine, action: Frame, given: Given) -> int:
    """A card stands for its owner."""
    value = action.numbers[given.slot]
    if given.shape == ONE or value == ABSENT:
        return value
    return value - FIRST_PLAYER if value >= FIRST_PLAYER else m.program.zones[m.where[value]].owner


def _look_round(look: Outlook) -> None:
    if look.has_looked:
        return
    m, senses, compared = look.m, look.senses, min(len(look.senses.of_cards), _MEASURES_COMPARED)
    near = given_cards(look).copy()
    places = [_GIVEN] * len(near)
    look.highest, look.totals = [0] * compared, [0] * compared
    for number, zone in enumerate(m.program.zones):
        cards, is_own = look.cards_in(number), zone.owner == look.seat
        most = _MOST_OWN_CARDS if is_own else _MOST_OTHER_CARDS
        if cards and len(cards) <= most and zone.seers >> look.seat & 1:
            place = look.place(number)
            for card in cards:
                near.append(card)
                places.append(_CHOSEN if card in look.chosen else place)
                if zone.is_face_up and not is_own:
                    look.lying += 1
                    for which in range(compared):
                        value = measured(look.table, senses.of_cards[which], look.seat, card)
                        look.highest[which] = max(look.highest[which], value)
                        look.totals[which] += value
    look.has_looked, look.near, look.places = True, near, places
