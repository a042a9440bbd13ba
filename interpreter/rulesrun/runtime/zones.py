"""Moving, dealing, shuffling and showing cards."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rulesrun.check.typed import ABSENT
from rulesrun.runtime import chance, knowledge
from rulesrun.runtime.events import (
    EVERYONE,
    audience_of,
    listing,
    player_name,
    record,
    seen,
    zone_id,
    zone_name,
)
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.machine import Machine
from rulesrun.runtime.program import ROUTINE
from rulesrun.syntax import editions

_SMALL_MOVE = 8
# In a game with no more cards than this, going through a pile is too quick to count as steps.
FEW_CARDS = 120
_REPLACED = -2


def move_one(m: Machine, card: int, to: int, is_told: bool = True) -> None:
    """`move`, made quick for when nobody loses track of anything and no rule is set off."""
    program, source = m.program, m.where[card]
    if m.log is not None or not program.is_plain_route[to][source] or to in m.lacks:
        _move(m, (card,), to, is_told, False, True)
        return
    if source in m.clues and source != to:
        knowledge.weaken_clues(m, (card,), source, to)
    pile = m.zones[source]
    if pile[-1] == card:
        pile.pop()
    else:
        m.fuel -= len(pile) >> 4
        pile.remove(card)
    m.zones[to].append(card)
    m.where[card] = to
    for index in program.tells[to]:
        m.known[index] |= 1 << card


def move(
    m: Machine,
    cards: Sequence[int],
    to: int,
    is_told: bool = True,
    is_followed: bool = False,
    keeps_order: bool = False,
) -> None:
    is_plain = m.log is None and len(cards) <= _SMALL_MOVE and to not in m.lacks
    if not (is_plain and _move_plainly(m, cards, to)):
        _move(m, cards, to, is_told, is_followed, keeps_order)


def _move_plainly(m: Machine, cards: Sequence[int], to: int) -> bool:
    where, zones, is_plain_from = m.where, m.zones, m.program.is_plain_route[to]
    if m.clues or len(where) > FEW_CARDS:
        return False
    for card in cards:
        if not is_plain_from[where[card]] or m.program.is_hand[where[card]]:
            return False
    mask, arrived = 0, zones[to]
    for card in [*cards]:
        zones[where[card]].remove(card)
        arrived.append(card)
        where[card] = to
        mask |= 1 << card
    for index in m.program.tells[to]:
        m.known[index] |= mask
    return True


def _move(
    m: Machine, cards: Sequence[int], to: int, is_told: bool, is_followed: bool, keeps_order: bool
) -> None:
    program, where = m.program, m.where
    if program.instead_of_entering[to]:
        hooks, owner = program.instead_of_entering[to], program.owner[to]
        cards = [c for c in cards if where[c] == to or not _is_replaced(m, hooks, owner, c)]
    m.fuel -= len(cards)
    cards = [*dict.fromkeys(cards)]
    groups = [(zone, [*run]) for zone, run in groupby(cards, where.__getitem__)]
    for source, group in groups:
        if program.is_hand[source] and not keeps_order:
            # The order of a hand would tell when each card came.
            group.sort(key=m.faces.__getitem__)
        _take_out(m, group, source, to, is_followed)
        _put_in(m, group, source, to)
        if m.log is not None and is_told and (source != to or len(groups) == 1):
            _tell_move(m, group, source, to)


def move_under(m: Machine, cards: Sequence[int], to: int) -> None:
    insert(m, cards, to, len(m.where) + 1, ABSENT)


def insert(m: Machine, cards: Sequence[int], to: int, position: int, chooser: int) -> None:
    """Puts cards at a position counted from the top. Only a `chooser` can follow them there."""
    cards = list(dict.fromkeys(cards))
    move(m, cards, to, keeps_order=True)
    pile = m.zones[to]
    arrived = [card for card in cards if m.where[card] == to]
    del pile[len(pile) - len(arrived) :]
    index = max(0, len(pile) - max(position, 1) + 1)
    pile[index:index] = arrived
    if chooser != ABSENT and m.program.blind[to] and not m.program.is_hand[to]:
        others = [seat for seat in m.program.blind[to] if seat != chooser]
        knowledge.lose_track(m, others, knowledge.mask_of(pile))


def hide_pick(m: Machine, cards: Sequence[int], chooser: int) -> None:
    """Whoever knew cards of the chooser's hand must not learn whether those are the ones picked."""
    for zone in dict.fromkeys(map(m.where.__getitem__, cards)):
        is_own_hand = m.program.is_hand[zone] and m.program.owner[zone] == chooser
        if is_own_hand and len(cards) < len(m.zones[zone]):
            knowledge.lose_track(m, m.program.blind[zone], knowledge.mask_of(m.zones[zone]))


def hide_order(m: Machine, cards: Sequence[int], chooser: int) -> None:
    for zone, run in groupby(cards, m.where.__getitem__):
        if len(group := list(run)) > 1 and m.program.blind[zone] and not m.program.is_hand[zone]:
            others = [seat for seat in m.program.blind[zone] if seat != chooser]
            knowledge.lose_track(m, others, knowledge.mask_of(group))


def take(m: Machine, count: int, name: int, source: int, to: int) -> None:
    """Moves the top `count` cards that answer to `name` (ABSENT: any), one at a time."""
    if count == 1 and name == ABSENT and source != to and m.zones[source] and not m.waiting:
        move_one(m, m.zones[source][-1], to)
        return
    while count > 0 and source != to:
        cards = _next_cards(m, count, name, source)
        if not cards:
            return
        move(m, cards, to)
        count -= len(cards)


def deal(m: Machine, count: int, name: int, source: int, zones: Sequence[int]) -> None:
    """Round the table, one card at a time, and told as one move for each player."""
    count = min(count, len(m.where) + 1)
    while count > 0 and zones:
        ready = len(m.zones[source]) // len(zones) if name == ABSENT else 0
        rounds = min(count, ready)
        if rounds and source not in zones and not m.waiting:
            cards = _next_cards(m, rounds * len(zones), name, source)
            is_plain = all(m.program.is_plain_route[zone][source] for zone in zones)
            if (
                is_plain
                and m.log is None
                and source not in m.clues
                and not m.program.is_hand[source]
            ):
                del m.zones[source][-len(cards) :]
                m.fuel -= len(cards)
                for index, zone in enumerate(zones):
                    _put_in(m, cards[index :: len(zones)], source, zone)
            else:
                for index, zone in enumerate(zones):
                    move(m, cards[index :: len(zones)], zone)
        else:
            for zone in zones:
                take(m, 1, name, source, zone)
        count -= rounds or 1


def draw(m: Machine, player: int, name: int, source: int, to: int) -> int:
    """Draws one card for a player and returns it: ABSENT if there was none, and a lower number if
    an `instead` rule takes over."""
    cards = _next_cards(m, 1, name, source)
    program = m.program
    if cards and not _is_replaced(m, program.instead_of_drawing, player, cards[0]):
        move(m, cards, to)
        if m.where[cards[0]] == to:
            _queue(m, program.on_drawing, player, cards)
            return cards[0]
    if not cards:
        return ABSENT
    return cards[0] if program.rules.edition == editions.FIRST else _REPLACED


def refill(m: Machine, source: int, needed: int) -> None:
    """If the pile holds too few cards, shuffles its spare zone in under them."""
    pile, other = m.zones[source], m.program.zone_of[source].refills_from
    if other and len(pile) < needed:
        spare = other.base + (m.program.owner[source] if other.is_personal else 0)
        if m.zones[spare]:
            kept = pile[:]
            move(m, m.zones[spare], source)
            del pile[: len(kept)]
            shuffle(m, source)
            pile += kept


def pass_round(m: Machine, base: int, takers: Sequence[int]) -> None:
    _exchange(
        m, [(base + giver, base + taker) for giver, taker in zip(m.active, takers, strict=True)]
    )


def swap_zones(m: Machine, one: int, other: int) -> None:
    _exchange(m, [(one, other), (other, one)])


def swap_cards(m: Machine, one: int, other: int) -> None:
    """Each card takes the other's very place."""
    zones = m.where[one], m.where[other]
    places = m.zones[zones[0]].index(one), m.zones[zones[1]].index(other)
    if zones[0] == zones[1]:
        m.zones[zones[0]][places[0]], m.zones[zones[0]][places[1]] = other, one
        record(m, "swap", ABSENT, f"Two cards in {zone_name(m.program, zones[0])} change places.")
        return
    _transfer(m, [([one], zones[0], zones[1]), ([other], zones[1], zones[0])])
    for zone, place in zip(zones, places, strict=True):
        m.zones[zone].insert(place, m.zones[zone].pop())


def shuffle(m: Machine, zone: int) -> None:
    pile = m.zones[zone]
    m.spend(len(pile))
    m.chance = chance.shuffle(m.chance, pile)
    if m.script and m.script[0]:
        _stack(m, pile, m.script[0][0])
        m.script = m.script[0][1:], m.script[1]
    if len(pile) > 1 and m.program.blind[zone]:
        knowledge.lose_track(m, m.program.blind[zone], knowledge.mask_of(pile))
    if m.log is not None:
        text = f"{zone_name(m.program, zone)} is shuffled."
        record(m, "shuffle", m.program.owner[zone], text, zone=zone_id(m.program, zone))


def reveal(m: Machine, cards: Sequence[int], seats: Sequence[int], is_secret: bool) -> None:
    program = m.program
    m.spend(len(cards))
    for zone, run in groupby(cards, m.where.__getitem__):
        group = list(run)
        if program.is_hand[zone] and program.has_twins:
            knowledge.show_from_hand(m, group, zone, seats)
        mask = knowledge.mask_of(group)
        for index in (-1,) if len(set(seats)) == len(m.pools) else seats:
            m.known[index] |= mask
        if m.log is not None:
            is_public = audience_of(m, seats) == EVERYONE
            who = "Everyone" if is_public else listing([player_name(seat) for seat in seats])
            verb = "sees" if is_public or len(seats) < 2 else "see"
            shown = seen(m, group)
            parts = f"{who or 'Nobody'} {verb} ", shown, f" in {zone_name(program, zone)}."
            audience = audience_of(m, seats) if is_secret else EVERYONE
            record(
                m,
                "reveal",
                program.owner[zone],
                *parts,
                audience=audience,
                cards=shown,
                zone=zone_id(program, zone),
            )


def reveal_that(m: Machine, zone: int, name: int, answers: bool) -> None:
    """Makes it public that a zone has a card of this name, or has none."""
    pile, lacked = m.zones[zone], m.lacks.get(zone, ())
    is_known = (name, True) in m.clues.get(zone, ()) if answers else name in lacked or not pile
    if name == ABSENT or is_known:
        return
    symbol = m.program.rules.symbols[name]
    is_true = symbol.faces.isdisjoint(map(m.faces.__getitem__, pile)) != answers
    if not is_true or m.log is not None:
        fact = (
            f"{zone_name(m.program, zone)} has {'at least one' if answers else 'no'} {symbol.name}"
        )
        if not is_true:
            raise Fault(f"This reveals that {fact}, which is not so.", "Put it under an `if`.")
        record(m, "clue", m.program.owner[zone], fact + ".")
    if answers:
        m.clues = m.clues | {zone: m.clues.get(zone, {}) | {(name, True): 1}}
    else:
        m.lacks = m.lacks | {zone: (*lacked, name)}


def _take_out(
    m: Machine, cards: list[int], source: int, to: int, is_followed: bool = False
) -> None:
    program, pile = m.program, m.zones[source]
    if program.is_hand[source] and source != to and not is_followed:
        knowledge.leave_hand(m, cards, source, to)
    if source in m.clues and source != to:
        knowledge.weaken_clues(m, cards, source, to)
    if len(cards) == len(pile):
        pile.clear()
    elif len(cards) > 4:
        leaving = set(cards)
        pile[:] = [card for card in pile if card not in leaving]
    else:
        for card in cards:
            if pile[-1] == card:
                pile.pop()
            else:
                pile.remove(card)


def _put_in(m: Machine, cards: list[int], source: int, to: int) -> None:
    program, where, known = m.program, m.where, m.known
    if to in m.lacks and source != to:
        knowledge.before_arrival(m, to)
    m.zones[to] += cards
    mask = 0
    for card in cards:
        where[card] = to
        mask |= 1 << card
    for index in program.tells[to]:
        known[index] |= mask
    if (program.on_leaving[source] or program.on_entering[to]) and source != to:
        _queue(m, program.on_leaving[source], program.owner[source], cards)
        _queue(m, program.on_entering[to], program.owner[to], cards)


def _exchange(m: Machine, routes: list[tuple[int, int]]) -> None:
    _transfer(m, [(m.zones[a][:], a, b) for a, b in routes if a != b and m.zones[a]])


def _transfer(m: Machine, loads: list[tuple[list[int], int, int]]) -> None:
    """Several moves at the same moment."""
    for cards, source, to in loads:
        m.spend(len(cards))
        _take_out(m, cards, source, to)
    for cards, source, to in loads:
        _put_in(m, cards, source, to)
        if m.log is not None:
            _tell_move(m, cards, source, to)


def _next_cards(m: Machine, count: int, name: int, source: int) -> list[int]:
    """Up to `count` cards from the top down, after refilling the pile if it is empty."""
    program, pile = m.program, m.zones[source]
    zone = program.zone_of[source]
    if not pile:
        refill(m, source, 1)
    if m.waiting:
        # These are spoken for, by `instead` rules that have yet to run.
        claimed = {card for hook, _, card in m.waiting if program.rules.triggers[hook].is_instead}
        pile = [card for card in pile if card not in claimed] if claimed else pile
    if name != ABSENT:
        m.spend(len(pile))
        pile = [card for card in pile if name in program.names_of[m.faces[card]]]
    if not pile and not zone.may_run_out:
        what = "cards" if name == ABSENT else program.rules.symbols[name].name
        raise Fault(
            f"This needs another card, but {zone_name(program, source)} has no {what} left.",
            "Add cards, or give the zone a result for this: `may run out` or `refills from ZONE`.",
        )
    return pile[: -count - 1 : -1]


def _stack(m: Machine, pile: list[int], faces: tuple[int, ...]) -> None:
    top = []
    for face in faces:
        card = next((card for card in pile if m.faces[card] == face), None)
        if card is None:
            name = m.program.rules.faces[face].name
            raise Fault(f"The supplied shuffle needs `{name}`, which is not in this pile.")
        pile.remove(card)
        top.append(card)
    pile += reversed(top)


def _queue(m: Machine, hooks: tuple[int, ...], player: int, cards: list[int]) -> None:
    triggers = m.program.rules.triggers
    m.waiting += tuple(
        (hook, player, card)
        for card in cards
        for hook in hooks
        if m.faces[card] in triggers[hook].faces
    )


def _is_replaced(m: Machine, hooks: tuple[int, ...], player: int, card: int) -> bool:
    """Queues the first `instead` rule that applies. A rule never replaces what it does itself."""
    for hook in hooks:
        trigger = m.program.rules.triggers[hook]
        if (
            m.faces[card] in trigger.faces
            and all(frame[ROUTINE] != trigger.routine.id for frame in m.frames)
            and m.program.functions[trigger.condition.id](m, player, card)
        ):
            m.waiting += ((hook, player, card),)
            return True
    return False


def _tell_move(m: Machine, cards: list[int], source: int, to: int) -> None:
    program = m.program
    owners = {program.owner[source], program.owner[to]} - {ABSENT}
    player = owners.pop() if len(owners) == 1 else ABSENT
    route = f" from {zone_name(program, source, player)} to {zone_name(program, to, player)}."
    if source == to:
        route = f" to another place in {zone_name(program, to, player)}."
    moved = seen(m, cards)
    places: dict[str, Any] = {"source": zone_id(program, source), "to": zone_id(program, to)}
    if player == ABSENT:
        verb = " goes" if len(cards) == 1 else " go"
        record(m, "move", player, moved, verb + route, cards=moved, **places)
    else:
        verb = " gets " if program.owner[source] == ABSENT else " moves "
        record(m, "move", player, player_name(player) + verb, moved, route, cards=moved, **places)
