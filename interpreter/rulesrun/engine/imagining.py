"""Imagines another world that a seat can't tell from the real one.

The result depends only on what the seat knows and on the seed: hands are first put in an order
that hides nothing, and each pool's faces are sorted before they are shuffled.
"""

from __future__ import annotations

from attrs import define

from rulesrun.engine import chance, fitting, glimpses, secrets, sizes
from rulesrun.engine.knowledge import clues_of
from rulesrun.engine.machine import (
    DECIDING,
    OVER,
    Machine,
    begin_peeking,
    take_back_question,
    unrecorded_clone,
)
from rulesrun.engine.options import key_of
from rulesrun.engine.play import Play, answers_of, private_table, run_on, settle, trial
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.engine.triggers import is_about
from rulesrun.subset import Fault, Unsigned
from rulesrun.syntax import limits

_TRIES = 40
_TRIES_WITH_CARDS_KEPT = 5
# For each dealing of the cards. Past so many dealings, hints at a secret are forgotten.
_TRIES_AT_SECRETS = 30
_TRIES_WITH_ALL_THAT_WAS_TOLD = 15
_REPAIRS = 400


@define(eq=False)
class _Demand:
    """At least `count` of the zone's cards must have a face that is `allowed`."""

    zone: int
    allowed: list[bool]
    count: int


def imagine(real: Play, seat: int, seed: Unsigned) -> Play:
    # An imagined world may break an `always` rule about cards that the seat can't see. And the
    # count of decisions starts again, as it includes chances to react that others let pass.
    play = Play(real.m, None, [], [], False)
    if real.table is None:
        play.m = _resample(real.m, seat, seed, [False] * len(real.m.where))
    else:
        _imagine_at_once(play, real, real.table, seat, seed)
    return play


def pools_of(m: Machine, seat: int, is_kept: list[bool]) -> list[list[int]]:
    """The seat's pools, each in order of place, the pools in an order that the seat can know."""
    numbers: list[int] = []
    pools: list[list[int]] = []
    for zone in m.zones:
        for card in zone:
            if not m.known[card] >> seat & 1 and not is_kept[card]:
                number = m.pools[seat][card]
                if number not in numbers:
                    numbers.append(number)
                    pools.append([])
                pools[numbers.index(number)].append(card)
    if len(pools) > 1:
        pools.sort(key=lambda pool: _faces(m, pool) + [ABSENT] + [m.where[c] for c in pool])
    return pools


def _faces(m: Machine, cards: list[int]) -> list[int]:
    faces = [m.faces[card] for card in cards]
    faces.sort()
    return faces


def _imagine_at_once(play: Play, real: Play, before: Machine, seat: int, seed: Unsigned) -> None:
    """Others' pending choices are hidden too, so they are made afresh, at random."""
    mine = private_table(real, seat)
    table = _resample(before, seat, seed, [who >> seat & 1 == 1 for who in mine.known])
    has_rolled = seat in table.together and mine.chance != table.streams[seat]
    table.streams = [
        stream if other == seat and has_rolled else chance.branch(table.chance, other)
        for other, stream in enumerate(table.streams)
    ]
    play.answers = answers_of(real, seat)
    play.answerers = [seat] * len(play.answers)
    state = chance.branch(table.chance, len(table.streams))
    for other in table.together:
        if other != seat and other not in real.undecided:
            m = trial(table, other, NO_ITEMS)
            while m.pause == DECIDING and len(play.answers) < limits.DECISIONS:
                state = chance.advanced(state)
                m.answer = m.options[chance.below(state, len(m.options))]
                play.answerers.append(other)
                play.answers.append(key_of(m, m.answer))
                run_on(m)
    play.table, play.undecided = table, real.undecided
    play.m = trial(table, real.undecided[0], answers_of(play, real.undecided[0]))
    settle(play)


def _resample(real: Machine, seat: int, seed: Unsigned, is_kept: list[bool]) -> Machine:
    """Whoever is being asked must still have the question to answer. If chance does not arrange
    that, they keep the cards that they know; failing that too, every card stays."""
    state = chance.branch(seed, seat)
    if real.pause == OVER:
        # The result is public, so the cards that it rests on stay.
        for card, zone in enumerate(real.where):
            is_kept[card] = is_kept[card] or real.program.zones[zone].is_scored
    for attempt in range(_TRIES + _TRIES_WITH_CARDS_KEPT):
        if attempt == _TRIES and real.asked != ABSENT:
            for card, who in enumerate(real.known):
                is_kept[card] = is_kept[card] or who >> real.asked & 1 == 1
        m = _unscripted_clone(real)
        luck = chance.branch(state, attempt)
        if (
            _deal_afresh(m, seat, is_kept, luck)
            and (_is_cleared(m) or not _is_cleared(real))
            and _has_new_secrets(m, seat, luck, must_fit=attempt < _TRIES_WITH_ALL_THAT_WAS_TOLD)
            and _asks_again(_with_own_counters(m, real, seat), real, seat)
        ):
            return m
    m = _unscripted_clone(real)
    m.chance = state
    secrets.forget_all(m)
    return m


def _is_cleared(m: Machine) -> bool:
    """Whether no card lies where a rule would at once have taken it from."""
    program = m.program
    begin_peeking(m)
    for rule in program.clearances:
        trigger, owner = program.triggers[rule.trigger], program.zones[rule.zone].owner
        for card in m.zones[rule.zone]:
            try:
                if is_about(m, trigger, card) and program.tests[rule.test](m, owner, card):
                    return False
            except Fault:
                return False
    return True


def _has_new_secrets(m: Machine, seat: int, state: Unsigned, must_fit: bool) -> bool:
    is_done = not m.trail or m.pause == OVER
    for attempt in range(_TRIES_AT_SECRETS):
        is_done = is_done or secrets.imagine_afresh(
            m, seat, chance.branch(chance.output(state), attempt), must_fit
        )
    secrets.forget_all(m)
    return is_done


def _with_own_counters(m: Machine, real: Machine, seat: int) -> Machine:
    if m.program.has_private_counters:
        for slot, audience in enumerate(m.program.audiences):
            if audience >> seat & 1:
                m.values[slot] = real.values[slot]
    return m


def _unscripted_clone(real: Machine) -> Machine:
    m = unrecorded_clone(real)
    m.stacks, m.picks = [], NO_ITEMS
    return m


def _deal_afresh(m: Machine, seat: int, is_kept: list[bool], state: Unsigned) -> bool:
    allowed: list[list[bool]] = []
    if m.blurred:
        sizes.imagine(m, seat, is_kept, chance.branch(state, 2))
    hands = [
        m.zones[number]
        for number, zone in enumerate(m.program.zones)
        if zone.is_hand and zone.owner != seat
    ]
    hands = [held for held in hands if not _was_picked_from(m, seat, held, is_kept)]
    if m.glimpses:
        allowed = fitting.allowed_faces(m, seat)
        for held in hands:
            held.sort(key=lambda card: glimpses.summary(m, 1 << seat, card))
    pools = pools_of(m, seat, is_kept)
    pool_of = [ABSENT] * len(m.where)
    for number, pool in enumerate(pools):
        for card in pool:
            pool_of[card] = number
    faces = m.faces.copy()
    m.faces, m.is_imagined = faces, True
    for held in hands:
        held.sort(key=lambda c: faces[c] if pool_of[c] < 0 else len(faces) + pool_of[c])
    for pool in pools:
        shuffled = _faces(m, pool)
        state = chance.shuffle(state, shuffled)
        if allowed:
            shuffled = fitting.fitted(pool, shuffled, allowed, chance.branch(state, 1))
        for card, face in zip(pool, shuffled, strict=True):
            faces[card] = face
    m.chance = chance.branch(state, 0)
    return _meet(m, _demands(m), pools, pool_of, allowed, state)


def _was_picked_from(m: Machine, seat: int, hand: list[int], is_kept: list[bool]) -> bool:
    """A blind pick that the seat has already seen must find the same card again."""
    return any(is_kept[card] and not m.known[card] >> seat & 1 for card in hand)


def _demands(m: Machine) -> list[_Demand]:
    program = m.program
    demands = [
        _Demand(
            zone, [not banned for banned in program.zones[zone].never_holds], len(m.zones[zone])
        )
        for zone in program.guarded_zones
    ]
    for clue in clues_of(m):
        allowed = [(clue.name in names) == clue.has for names in program.names_of]
        demands.append(_Demand(clue.zone, allowed, clue.count))
    return demands


def _meet(
    m: Machine,
    demands: list[_Demand],
    pools: list[list[int]],
    pool_of: list[int],
    fitting_faces: list[list[bool]],
    state: Unsigned,
) -> bool:
    """Swaps faces within pools until each demand is met, preferring swaps that break no other."""
    faces = m.faces
    for _ in range(_REPAIRS):
        slacks = [
            sum(d.allowed[faces[card]] for card in m.zones[d.zone]) - d.count for d in demands
        ]
        unmet = [demand for demand, slack in zip(demands, slacks, strict=True) if slack < 0]
        if not unmet:
            return True
        state = chance.advanced(state)
        demand = unmet[chance.below(state, len(unmet))]
        zone, allowed = demand.zone, demand.allowed
        misfits = [c for c in m.zones[zone] if pool_of[c] != ABSENT and not allowed[faces[c]]]
        if not misfits:
            return False
        state = chance.advanced(state)
        card = misfits[chance.below(state, len(misfits))]
        partners = [c for c in pools[pool_of[card]] if m.where[c] != zone and allowed[faces[c]]]
        partners = [
            other
            for other in partners
            if fitting.may_be(fitting_faces, card, faces[other])
            and fitting.may_be(fitting_faces, other, faces[card])
        ]
        no_room = [
            other.zone
            for other, slack in zip(demands, slacks, strict=True)
            if slack <= 0 and not other.allowed[faces[card]]
        ]
        partners = [c for c in partners if m.where[c] not in no_room] or partners
        if partners:
            state = chance.advanced(state)
            partner = partners[chance.below(state, len(partners))]
            faces[card], faces[partner] = faces[partner], faces[card]
    return False


def _asks_again(m: Machine, real: Machine, seat: int) -> bool:
    if real.pause != DECIDING:
        return True
    take_back_question(m)
    begin_peeking(m)
    frame = m.frames[-1]
    try:
        if not m.program.steps[frame.step](m, frame) or m.asked != real.asked:
            return False
    except Fault:
        return False
    # A question about a total tells the seat that total, which is its first number.
    return real.asked != seat or (_keys(m) == _keys(real) and m.numbers[:1] == real.numbers[:1])


def _keys(m: Machine) -> list[int]:
    return [key_of(m, offered) for offered in m.options]
