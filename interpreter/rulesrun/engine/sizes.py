"""Zones whose size is hidden.

Cards that go to or from any other zone are counted there, so a size is in doubt only after a step
that moves cards between two such zones. `Machine.blurred` lists those pairs.
"""

from __future__ import annotations

from rulesrun.engine import chance, knowledge
from rulesrun.engine.machine import Machine, all_seats
from rulesrun.engine.records import EVERYONE
from rulesrun.subset import Unsigned

_PAIR = 1 << 16


def blur(m: Machine, source: int, to: int) -> None:
    """Any number of cards, or none, may have gone from one to the other."""
    one, other = m.program.zones[source], m.program.zones[to]
    if source != to and one.size_known_to != EVERYONE and other.size_known_to != EVERYONE:
        unaware = all_seats(m.program) & ~(one.size_known_to | other.size_known_to)
        knowledge.lose_track(m, unaware, m.zones[source] + m.zones[to])
        pair = min(source, to) * _PAIR + max(source, to)
        m.blurred = sorted([*[old for old in m.blurred if old != pair], pair])


def emptied(m: Machine, zone: int, to: int) -> None:
    """Everyone knows that all its cards have gone. What was in doubt of it is now so of `to`."""
    pairs = m.blurred
    m.blurred = [pair for pair in pairs if zone not in [pair // _PAIR, pair % _PAIR]]
    for pair in pairs:
        if pair not in m.blurred:
            blur(m, pair // _PAIR + pair % _PAIR - zone, to)


def imagine(m: Machine, seat: int, is_kept: list[bool], state: Unsigned) -> None:
    """Shares out afresh the cards of each group of zones that the seat can't count."""
    group_of = list(range(len(m.zones)))
    for pair in m.blurred:
        one, other = pair // _PAIR, pair % _PAIR
        if (
            not (m.program.zones[one].size_known_to | m.program.zones[other].size_known_to) >> seat
            & 1
        ):
            joined, kept = max(group_of[one], group_of[other]), min(group_of[one], group_of[other])
            group_of = [kept if group == joined else group for group in group_of]
    for first in range(len(group_of)):
        zones = [zone for zone, group in enumerate(group_of) if group == first]
        if len(zones) > 1:
            state = _share_out(m, seat, zones, is_kept, state)


def _share_out(
    m: Machine, seat: int, zones: list[int], is_kept: list[bool], state: Unsigned
) -> Unsigned:
    loose = [c for z in zones for c in m.zones[z] if not m.known[c] >> seat & 1 and not is_kept[c]]
    knowledge.lose_track(m, 1 << seat, loose)
    for card in loose:
        m.zones[m.where[card]].remove(card)
    cuts = [len(loose)]
    for _ in zones[1:]:
        state = chance.advanced(state)
        cuts.append(chance.below(state, len(loose) + 1))
    cuts.sort()
    for place, card in enumerate(loose):
        zone = zones[sum(cut <= place for cut in cuts)]
        m.zones[zone].append(card)
        m.where[card] = zone
        m.known[card] = m.program.zones[zone].seers
    return state
