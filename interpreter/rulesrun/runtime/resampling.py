"""Imagines another world that a seat can't tell from the real one.

The result depends only on what the seat knows and on the seed: hands are first put in an order
that hides nothing, and each pool's faces are sorted before they are shuffled.
"""

from __future__ import annotations

from rulesrun.runtime import chance
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.knowledge import clues_of, known_to, mask_of
from rulesrun.runtime.machine import DECIDING, OVER, Machine
from rulesrun.runtime.program import STEP
from rulesrun.syntax import limits

_TRIES = 40
_REPAIRS = 400
# At least this many of the zone's cards must have one of these faces.
Demand = tuple[int, frozenset[int], int]


def resample(m: Machine, seat: int, seed: int, also_known: int = 0) -> Machine:
    """Whoever is being asked must still have the question to answer. If chance does not arrange
    that, they keep the cards that they know; failing that too, every card stays."""
    state = chance.branch(chance.from_seed(seed), seat)
    if m.pause == OVER:
        # The result is public, so the cards that it rests on stay.
        rules = m.program.rules
        read = {zone for rule in (rules.score, rules.winners) if rule for zone in rule.zones_read}
        piles = zip(m.program.zone_of, m.zones, strict=True)
        also_known |= mask_of(card for zone, pile in piles if zone in read for card in pile)
    for attempt in range(_TRIES + 5):
        pinned = also_known | (known_to(m, m.asked) if attempt >= _TRIES else 0)
        twin = _imagine(m, seat, pinned, chance.branch(state, attempt))
        if twin and _asks_again(twin, m, seat):
            return twin
    twin = m.clone()
    twin.chance, twin.script, twin.log = state, None, None
    return twin


def pools_of(m: Machine, seat: int, also_known: int = 0) -> list[list[int]]:
    """The seat's pools, each in order of place, the pools in an order that the seat can know."""
    unknown = ~(known_to(m, seat) | also_known)
    in_place_order = [card for zone in m.zones for card in zone if unknown >> card & 1]
    pools = [[card for card in in_place_order if pool >> card & 1] for pool in m.pools[seat]]
    return sorted(
        filter(None, pools),
        key=lambda pool: (sorted(m.faces[card] for card in pool), [m.where[card] for card in pool]),
    )


def _imagine(real: Machine, seat: int, also_known: int, state: int) -> Machine | None:
    m = real.clone()
    m.script, m.log = None, None
    pools = pools_of(m, seat, also_known)
    pool_of = {card: number for number, pool in enumerate(pools) for card in pool}
    faces = m.faces = m.faces[:]
    for zone, is_hand in enumerate(m.program.is_hand):
        # A blind pick that the seat has already seen must find the same card again.
        was_picked_from = also_known & ~known_to(m, seat) & mask_of(m.zones[zone]) if is_hand else 0
        if is_hand and m.program.owner[zone] != seat and not was_picked_from:
            m.zones[zone].sort(key=lambda c: (pool_of[c], 0) if c in pool_of else (-1, faces[c]))
    for pool in pools:
        shuffled = sorted(faces[card] for card in pool)
        state = chance.shuffle(state, shuffled)
        for card, face in zip(pool, shuffled, strict=True):
            faces[card] = face
    m.chance = chance.branch(state, 0)
    return m if _meet(m, _demands(m), pools, pool_of, state) else None


def _demands(m: Machine) -> list[Demand]:
    rules = m.program.rules
    demands = []
    for zone, declared in enumerate(m.program.zone_of):
        if declared.never_holds:
            allowed = frozenset(range(len(rules.faces))) - declared.never_holds
            demands.append((zone, allowed, len(m.zones[zone])))
    for zone, name, answers, count in clues_of(m):
        named = frozenset(rules.symbols[name].faces)
        demands.append(
            (zone, named if answers else frozenset(range(len(rules.faces))) - named, count)
        )
    return demands


def _meet(
    m: Machine, demands: list[Demand], pools: list[list[int]], pool_of: dict[int, int], state: int
) -> bool:
    """Swaps faces within pools until each demand is met, preferring swaps that break no other."""
    faces = m.faces

    def slack(demand: Demand) -> int:
        zone, allowed, count = demand
        return sum(faces[card] in allowed for card in m.zones[zone]) - count

    for _ in range(_REPAIRS):
        slacks = [slack(demand) for demand in demands]
        unmet = [demand for demand, spare in zip(demands, slacks, strict=True) if spare < 0]
        if not unmet:
            return True
        state, index = chance.below(state, len(unmet))
        zone, allowed, _ = unmet[index]
        misfits = [c for c in m.zones[zone] if c in pool_of and faces[c] not in allowed]
        if not misfits:
            return False
        state, index = chance.below(state, len(misfits))
        card = misfits[index]
        partners = [c for c in pools[pool_of[card]] if m.where[c] != zone and faces[c] in allowed]
        strained = [d for d, spare in zip(demands, slacks, strict=True) if spare <= 0]
        no_room = {other for other, fits, _ in strained if faces[card] not in fits}
        partners = [c for c in partners if m.where[c] not in no_room] or partners
        if partners:
            state, index = chance.below(state, len(partners))
            faces[card], faces[partners[index]] = faces[partners[index]], faces[card]
    return False


def _asks_again(twin: Machine, real: Machine, seat: int) -> bool:
    if real.pause != DECIDING:
        return True
    twin.take_back_question()
    frame = twin.frames[-1]
    twin.fuel = limits.STEPS_BETWEEN_DECISIONS
    try:
        is_asked = twin.program.steps[frame[STEP]](twin, frame)
    except (Fault, RecursionError):
        return False
    return (
        bool(is_asked)
        and twin.asked == real.asked
        and (real.asked != seat or twin.moves == real.moves)
    )
