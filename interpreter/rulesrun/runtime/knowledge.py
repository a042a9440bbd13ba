"""What each player has seen and can still follow.

`known[seat]` has a bit for each card that the seat can name and point to; one more entry holds
the cards that everyone can. Every other card is in one of the seat's `pools`: the seat knows which
cards a pool is made of, but not which is which. A shuffle, or an unseen pick from a hand, joins the
pools of all the cards involved. `clues` are public facts: at least so many of a zone's cards do, or
do not, answer to a name; `lacks` has the names that none of them does. The model errs only towards
forgetting, so it never gives too much away.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulesrun.runtime.machine import Machine


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def known_to(m: Machine, seat: int | None) -> int:
    """The cards that a seat knows. None stands for an onlooker."""
    return m.known[-1] if seat is None else m.known[seat] | m.known[-1]


def lose_track(m: Machine, seats: Iterable[int], mask: int) -> None:
    """These seats can no longer tell the cards of `mask` apart."""
    known, pools, outside = m.known, m.pools, ~mask
    if public := known[-1] & mask:
        known[-1] ^= public
        for seat in range(len(pools)):
            known[seat] |= public
    for seat in seats:
        unknown = ~(known[seat] | known[-1])
        joined = mask
        others: tuple[int, ...] = ()
        for pool in pools[seat]:
            pool &= unknown
            if pool & mask:
                joined |= pool
            elif pool:
                others += (pool,)
        pools[seat] = (*others, joined)
        known[seat] &= outside


def leave_hand(m: Machine, cards: Sequence[int], hand: int, destination: int) -> None:
    """Accounts for cards about to leave a hand, from places in it that only its owner can see."""
    program, held = m.program, m.zones[hand]
    blind = program.blind[destination]
    if len(cards) == len(held) and (len(held) == 1 or program.is_hand[destination] or not blind):
        return
    if blind:
        owner = program.owner[hand]
        lose_track(m, filter(owner.__ne__, blind) if owner in blind else blind, mask_of(held))
    if program.has_twins:
        show_from_hand(m, cards, hand, program.seers[destination])


def show_from_hand(m: Machine, cards: Sequence[int], hand: int, seats: Iterable[int]) -> None:
    """Seeing a card must not tell which of its identical copies it is."""
    faces, shown = m.faces, mask_of(cards)
    staying = [card for card in m.zones[hand] if not shown >> card & 1]
    for seat in seats:
        for card in cards:
            known = m.known[seat] | m.known[-1]
            if known >> card & 1:
                continue
            twin = next((c for c in staying if faces[c] == faces[card] and known >> c & 1), None)
            if twin is None:
                unknown = mask_of(m.zones[hand]) & ~known
                if not any(pool & unknown == unknown for pool in m.pools[seat]):
                    lose_track(m, (seat,), unknown)
            else:
                lose_track(m, (seat,), 1 << card | 1 << twin)
            m.known[seat] |= 1 << card


def weaken_clues(m: Machine, cards: Sequence[int], zone: int, destination: int) -> None:
    """Any of these departing cards may have been one that a clue was about."""
    names_of, faces = m.program.names_of, m.faces
    are_unseen = bool(m.program.blind[destination])
    weaker = {}
    for clue, count in m.clues[zone].items():
        for card in cards:
            count -= are_unseen or (clue[0] in names_of[faces[card]]) == clue[1]
        if count > 0:
            weaker[clue] = count
    m.clues = m.clues | {zone: weaker}
    if not weaker:
        del m.clues[zone]


def before_arrival(m: Machine, zone: int) -> None:
    """What a zone lacks will be known only of the cards that it has now."""
    count = len(m.zones[zone])
    if count:
        facts = {(name, False): count for name in m.lacks[zone]}
        m.clues = m.clues | {zone: m.clues.get(zone, {}) | facts}
    m.lacks = {other: names for other, names in m.lacks.items() if other != zone}


def clues_of(m: Machine) -> list[tuple[int, int, bool, int]]:
    """Each is (zone, name, answers to it, at least how many)."""
    facts = {(zone, *clue): n for zone, clues in m.clues.items() for clue, n in clues.items()}
    facts |= {
        (zone, name, False): len(m.zones[zone]) for zone, names in m.lacks.items() for name in names
    }
    return sorted((*fact, count) for fact, count in facts.items() if count)
