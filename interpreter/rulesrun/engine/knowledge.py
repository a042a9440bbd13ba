"""What each player has seen and can still follow.

`known[card]` is the set of seats that can name the card and point to it. For any other seat, the
card is in the pool `pools[seat][card]`: the seat knows which cards a pool is made of, but not which
is which. A shuffle, or an unseen pick from a hand, joins the pools of all the cards involved.
`clues` are public facts, and `lacks` those that hold for all of a zone's cards, however many are
left. The model errs only towards forgetting, so it never gives too much away.
"""

from __future__ import annotations

from rulesrun.engine import glimpses
from rulesrun.engine.machine import Machine, all_seats, lies_face_up
from rulesrun.engine.records import Clue
from rulesrun.engine.secrets import forget_all
from rulesrun.engine.tables import ABSENT, NO_ITEMS, ONLOOKERS


def knows(m: Machine, seat: int, cards: list[int]) -> bool:
    return all(m.known[card] >> seat & 1 for card in cards)


def never_imagine(m: Machine) -> None:
    """Drops what is kept only so that other worlds can be imagined from this one."""
    m.pools, m.keeps_secrets = [], False
    forget_all(m)


def lose_track(m: Machine, seats: int, cards: list[int]) -> None:
    """These seats can no longer tell the cards apart."""
    if m.program.has_mixed_zones:
        cards = [card for card in cards if not lies_face_up(m, card)]
    for seat in range(m.program.seats):
        if m.pools and seats >> seat & 1:
            _join_pools(m, seat, cards)
    if m.glimpses:
        glimpses.forget(m, seats | ONLOOKERS, cards)
    known, others = m.known, ~(seats | ONLOOKERS)
    for card in cards:
        known[card] &= others


def _join_pools(m: Machine, seat: int, cards: list[int]) -> None:
    known, pools, bit = m.known, m.pools[seat], 1 << seat
    joined, absorbed = ABSENT, NO_ITEMS
    for card in cards:
        if not known[card] & bit and pools[card] != joined:
            if joined == ABSENT:
                joined = pools[card]
            elif pools[card] not in absorbed:
                absorbed = [*absorbed, pools[card]]
    if joined == ABSENT:
        m.pools_made += 1
        joined = m.pools_made
    if absorbed:
        for card, pool in enumerate(pools):
            if pool in absorbed:
                pools[card] = joined
    for card in cards:
        pools[card] = joined


def leave_hand(m: Machine, cards: list[int], hand: int, to: int) -> None:
    """Accounts for cards about to leave a hand, from places in it that only its owner can see."""
    held, destination = m.zones[hand], m.program.zones[to]
    goes_whole = len(cards) == len(held) and (len(held) == 1 or destination.is_hand)
    if destination.blind and not goes_whole:
        lose_track(m, destination.blind & ~(1 << m.program.zones[hand].owner), held)
    show_from_hand(m, cards, hand, destination.seers)


def show_from_hand(m: Machine, cards: list[int], hand: int, seats: int) -> None:
    """Seeing a card must not tell which of its identical copies it is."""
    if m.glimpses:
        glimpses.show_from_hand(m, cards, hand, seats)
    if not m.program.has_twins:
        return
    known, faces, held = m.known, m.faces, m.zones[hand]
    for card in cards:
        learners = seats & ~known[card] & all_seats(m.program)
        if not learners:
            continue
        # Those who knew a copy no longer know whether it stayed.
        the_rest, face = learners, faces[card]
        for other in held:
            if faces[other] == face and (knowers := known[other] & the_rest) and other not in cards:
                lose_track(m, knowers, [card, other])
                the_rest &= ~knowers
        for seat in range(len(m.pools)):
            if the_rest >> seat & 1:
                _blur_pools(m, seat, card, held)
        known[card] |= learners


def _blur_pools(m: Machine, seat: int, card: int, held: list[int]) -> None:
    known, pools, bit = m.known, m.pools[seat], 1 << seat
    if any(pools[other] != pools[card] and not known[other] & bit for other in held):
        _join_pools(m, seat, [other for other in held if not known[other] & bit])


def hide_pick(m: Machine, cards: list[int], chooser: int) -> None:
    """Whoever knew cards of the chooser's hand must not learn whether those are the ones picked."""
    for card in cards:
        zone, held = m.program.zones[m.where[card]], m.zones[m.where[card]]
        if zone.is_hand and zone.owner == chooser and len(cards) < len(held):
            lose_track(m, zone.blind, held)


def weaken_clues(m: Machine, cards: list[int], zone: int, to: int) -> None:
    """Any of these departing cards may have been one that a clue was about."""
    if not any(clue.zone == zone for clue in m.clues):
        return
    are_unseen = m.program.zones[to].blind != 0
    weaker: list[Clue] = []
    for clue in m.clues:
        count = clue.count
        for card in cards if clue.zone == zone else NO_ITEMS:
            if are_unseen or (clue.name in m.program.names_of[m.faces[card]]) == clue.has:
                count -= 1
        if count > 0:
            weaker.append(Clue(clue.zone, clue.name, clue.has, count))
    m.clues = weaker


def before_arrival(m: Machine, zone: int) -> None:
    """What a zone lacks will be known only of the cards that it has now."""
    if any(lack.zone == zone for lack in m.lacks):
        settled = [clue for clue in clues_of(m) if clue.zone == zone]
        m.clues = [clue for clue in m.clues if clue.zone != zone] + settled
        m.lacks = [lack for lack in m.lacks if lack.zone != zone]


def has_clue(m: Machine, zone: int, name: int, has: bool) -> bool:
    """Whether the zone is known to have a card of this name, or known to have none."""
    for clue in m.clues if has else m.lacks:
        if clue.zone == zone and clue.name == name and clue.has == has:
            return True
    return False


def clues_of(m: Machine) -> list[Clue]:
    """All the facts in order, each with its present count."""
    clues = [c for c in m.clues if c.has or not has_clue(m, c.zone, c.name, False)]
    clues += [Clue(c.zone, c.name, False, len(m.zones[c.zone])) for c in m.lacks if m.zones[c.zone]]
    clues.sort(key=lambda clue: [clue.zone, clue.name, int(clue.has)])
    return clues
