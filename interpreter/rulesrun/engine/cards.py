"""Moving cards. Whatever the rule, a card leaves by `_take_out` and arrives by `_put_in`."""

from __future__ import annotations

from attrs import define

from rulesrun.engine import chance, knowledge, triggers, turning
from rulesrun.engine.events import record, show_cards
from rulesrun.engine.faults import Trouble
from rulesrun.engine.lists import difference, distinct
from rulesrun.engine.machine import Machine, spend
from rulesrun.engine.records import Kind
from rulesrun.engine.tables import ABSENT, BOX
from rulesrun.subset import Fault
from rulesrun.syntax import editions

# How cards are moved; any of these can be added together.
PLAINLY = 0
UNTOLD = 1
# Everyone can follow the cards, even out of a hand.
OPENLY = 2
# Cards from a hand keep the order that they are given in.
IN_ORDER = 4
# They are tokens that did not exist.
AS_NEW = 8
FACE_UP = 16
FACE_DOWN = 32
# They will not stay on top.
_BENEATH = 64
_TURNED = FACE_UP | FACE_DOWN
# From this many cards on, a pile is sifted once and not searched for each.
_MANY = 16
_REPLACED = -2
_BURYING = -2


@define(eq=False)
class _Load:
    cards: list[int]
    source: int
    to: int


def move(m: Machine, cards: list[int], to: int, manner: int = PLAINLY) -> None:
    """`cards` must not be a pile itself, since that changes."""
    program, where = m.program, m.where
    if program.unmade != ABSENT and not manner & AS_NEW:
        cards = [card for card in cards if where[card] != program.unmade]
    if program.zones[to].instead_of_entering:
        cards = [card for card in cards if not _is_turned_away(m, card, to)]
    if program.can_repeat_cards:
        cards = distinct(cards)
    if manner & _TURNED:
        turning.check_can_lie(m, to, manner & FACE_UP != 0)
    start, size = 0, len(cards)
    m.steps_left -= size >> 3
    while start < size:
        source, end = where[cards[start]], start + 1
        while end < size and where[cards[end]] == source:
            end += 1
        group = cards if end - start == size else cards[start:end]
        if end - start > 1 and program.zones[source].is_hand and not manner & IN_ORDER:
            # The order of a hand would tell when each card came.
            group = sorted(group, key=m.faces.__getitem__)
        _take_out(m, group, source, to, manner)
        _put_in(m, group, source, to, manner)
        if m.is_recording and not manner & UNTOLD and (source != to or end - start == size):
            _tell(m, group, source, to)
        start = end
    if to == BOX:
        _unmake_tokens(m)


def insert(m: Machine, cards: list[int], to: int, position: int, chooser: int, manner: int) -> None:
    """Puts cards at a position counted from the top. Only a `chooser` can follow them there."""
    cards = distinct(cards)
    move(m, cards, to, manner | IN_ORDER | _BENEATH)
    pile, zone = m.zones[to], m.program.zones[to]
    arrived = [card for card in cards if m.where[card] == to]
    size = len(pile) - len(arrived)
    index = max(0, size - max(position, 1) + 1)
    above = pile[index:size]
    del pile[index:]
    pile += arrived + above
    if chooser != ABSENT and zone.blind and not zone.is_hand:
        knowledge.lose_track(m, zone.blind & ~(1 << chooser), pile)


def move_under(m: Machine, cards: list[int], to: int, manner: int) -> None:
    insert(m, cards, to, len(m.where) + 1, ABSENT, manner)


def take(m: Machine, count: int, name: int, source: int, to: int, manner: int) -> None:
    """Moves the top `count` cards that answer to `name` (ABSENT: any), one at a time."""
    while count > 0 and source != to:
        cards = _next_cards(m, count, name, source)
        if not cards:
            return
        move(m, cards, to, manner)
        count -= len(cards)


def deal(m: Machine, count: int, name: int, source: int, zones: list[int], manner: int) -> None:
    """Round the table, one card at a time, and told as one move for each player."""
    count = min(count, len(m.where) + 1)
    while count > 0 and zones:
        rounds = min(count, len(m.zones[source]) // len(zones) if name == ABSENT else 0)
        if rounds and source not in zones and not m.waiting:
            cards = _next_cards(m, rounds * len(zones), name, source)
            for index, zone in enumerate(zones):
                share = [cards[place] for place in range(index, len(cards), len(zones))]
                move(m, share, zone, manner)
        else:
            for zone in zones:
                take(m, 1, name, source, zone, manner)
        count -= max(rounds, 1)


def deal_out(m: Machine, source: int, zones: list[int], manner: int) -> None:
    """All that the pile holds now. The first zones get the odd cards."""
    if zones:
        count = len(m.zones[source])
        deal(m, count // len(zones), ABSENT, source, zones, manner)
        deal(m, 1, ABSENT, source, zones[: count % len(zones)], manner)


def draw(m: Machine, player: int, name: int, source: int, to: int) -> int:
    """Draws one card for a player and returns it: ABSENT if there was none, and a lower number if
    an `instead` rule takes over."""
    cards, program = _next_cards(m, 1, name, source), m.program
    if not cards:
        return ABSENT
    if not triggers.is_replaced(m, program.instead_of_drawing, player, cards[0]):
        move(m, cards, to)
        if m.where[cards[0]] == to:
            triggers.queue(m, program.on_drawing, player, cards)
            return cards[0]
    return cards[0] if program.edition == editions.FIRST else _REPLACED


def refill(m: Machine, source: int, needed: int) -> None:
    """If the pile holds too few cards, shuffles its spare zone in under them."""
    pile, spare = m.zones[source], m.program.zones[source].refills_from
    if spare != ABSENT and len(pile) < needed and m.zones[spare]:
        kept = pile.copy()
        move(m, m.zones[spare].copy(), source, _BENEATH)
        arrived = pile[len(kept) :]
        pile.clear()
        pile += arrived
        shuffle(m, source)
        pile += kept


def pass_round(m: Machine, first_zone: int, takers: list[int]) -> None:
    loads = [
        _whole_pile(m, first_zone + giver, first_zone + taker)
        for giver, taker in zip(m.active, takers, strict=True)
    ]
    _exchange(m, loads)


def swap_zones(m: Machine, one: int, other: int) -> None:
    _exchange(m, [_whole_pile(m, one, other), _whole_pile(m, other, one)])
    _unmake_tokens(m)


def swap_cards(m: Machine, one: int, other: int) -> None:
    """Each card takes the other's very place."""
    here, there = m.where[one], m.where[other]
    if m.program.unmade in [here, there]:
        return
    first, second = m.zones[here], m.zones[there]
    place, other_place = first.index(one), second.index(other)
    if here == there:
        first[place], first[other_place] = other, one
        record(m, Kind.SWAP, ABSENT, [here])
        return
    _exchange(m, [_Load([one], here, there), _Load([other], there, here)])
    first.insert(place, first.pop())
    second.insert(other_place, second.pop())
    _unmake_tokens(m)


def shuffle(m: Machine, number: int) -> None:
    pile, zone = m.zones[number], m.program.zones[number]
    spend(m, len(pile))
    m.chance = chance.shuffle(m.chance, pile)
    if m.stacks:
        _stack(m, pile, m.stacks[0])
        m.stacks = m.stacks[1:]
    if len(pile) > 1 and zone.blind:
        knowledge.lose_track(m, zone.blind, pile)
    if m.is_recording:
        record(m, Kind.SHUFFLE, zone.owner, [number])


def _take_out(m: Machine, cards: list[int], source: int, to: int, manner: int) -> None:
    program, pile = m.program, m.zones[source]
    zone = program.zones[source]
    if source != to:
        if (
            zone.is_hand
            and (program.has_twins or program.zones[to].blind or m.glimpses)
            and not manner & OPENLY
        ):
            knowledge.leave_hand(m, cards, source, to)
        if zone.can_have_clues and m.clues:
            knowledge.weaken_clues(m, cards, source, to)
    if len(cards) == len(pile):
        pile.clear()
    elif len(cards) >= _MANY:
        staying = difference(pile, cards)
        pile.clear()
        pile += staying
    else:
        for card in cards:
            if pile[-1] == card:
                pile.pop()
            else:
                pile.remove(card)


def _put_in(m: Machine, cards: list[int], source: int, to: int, manner: int) -> None:
    zones, pile = m.program.zones, m.zones[to]
    zone = zones[to]
    if zone.can_have_clues and m.lacks and source != to:
        knowledge.before_arrival(m, to)
    # From one such zone to another, cards stay the way up that they were.
    if m.program.has_mixed_zones:
        if zone.is_mixed and (manner & _TURNED or not zones[source].is_mixed):
            turning.lay(m, cards, not manner & FACE_DOWN)
        if zone.shows_top and not manner & _BENEATH:
            turning.show(m, cards[-1])
    for card in cards:
        pile.append(card)
        m.where[card] = to
        m.known[card] |= zone.seers
    if m.program.triggers and source != to:
        if zones[source].on_leaving:
            triggers.queue(m, zones[source].on_leaving, zones[source].owner, cards)
        if zone.on_entering:
            triggers.queue(m, zone.on_entering, zone.owner, cards)


def _unmake_tokens(m: Machine) -> None:
    """A token that has gone to the box no longer exists."""
    program = m.program
    if program.unmade != ABSENT:
        for token in [card for card in m.zones[BOX] if program.is_token[m.faces[card]]]:
            m.zones[BOX].remove(token)
            m.zones[program.unmade].append(token)
            m.where[token] = program.unmade


def _is_turned_away(m: Machine, card: int, to: int) -> bool:
    zone = m.program.zones[to]
    return m.where[card] != to and triggers.is_replaced(
        m, zone.instead_of_entering, zone.owner, card
    )


def _whole_pile(m: Machine, source: int, to: int) -> _Load:
    return _Load(m.zones[source].copy(), source, to)


def _exchange(m: Machine, loads: list[_Load]) -> None:
    """Several moves at the same moment."""
    loads = [load for load in loads if load.cards and load.source != load.to]
    for load in loads:
        spend(m, len(load.cards))
        _take_out(m, load.cards, load.source, load.to, PLAINLY)
    for load in loads:
        _put_in(m, load.cards, load.source, load.to, PLAINLY)
        if m.is_recording:
            _tell(m, load.cards, load.source, load.to)


def _tell(m: Machine, cards: list[int], source: int, to: int) -> None:
    """It is a player's move if theirs are the only zones in it."""
    giver, taker = m.program.zones[source].owner, m.program.zones[to].owner
    player = max(giver, taker) if giver == taker or min(giver, taker) == ABSENT else ABSENT
    audience = m.program.zones[source].size_known_to | m.program.zones[to].size_known_to
    record(m, Kind.MOVE, player, [source, to], [show_cards(m, cards)], audience)


def _next_cards(m: Machine, count: int, name: int, source: int) -> list[int]:
    """Up to `count` cards from the top down, after refilling the pile if it is empty."""
    pile, zone = m.zones[source], m.program.zones[source]
    if not pile:
        refill(m, source, 1)
    if m.waiting:
        pile = difference(pile, triggers.claimed_cards(m))
    if name != ABSENT:
        spend(m, len(pile))
        pile = [card for card in pile if name in m.program.names_of[m.faces[card]]]
    if not pile and not zone.may_run_out:
        raise Fault(Trouble.ZONE_RAN_OUT, source, name)
    return pile[len(pile) - count if count < len(pile) else 0 :][::-1]


def burying(face: int, copy: int) -> list[int]:
    """In place of a stack: after the shuffle, that copy of the face, counting from the top,
    changes places with the lowest card that is different."""
    return [_BURYING, face, copy]


def _bury(m: Machine, pile: list[int], face: int, copy: int) -> None:
    copies = [place for place, card in enumerate(pile) if m.faces[card] == face][::-1]
    others = [place for place, card in enumerate(pile) if m.faces[card] != face]
    if copy < len(copies) and others:
        pile[copies[copy]], pile[others[0]] = pile[others[0]], pile[copies[copy]]


def _stack(m: Machine, pile: list[int], faces: list[int]) -> None:
    if faces and faces[0] == _BURYING:
        _bury(m, pile, faces[1], faces[2])
        return
    top: list[int] = []
    for face in faces:
        copies = [card for card in pile if m.faces[card] == face]
        if not copies:
            raise Fault(Trouble.SHUFFLE_LACKS_CARD, face)
        pile.remove(copies[0])
        top.append(copies[0])
    pile += top[::-1]
