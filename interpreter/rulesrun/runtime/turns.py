"""Turn order, phases, who is still in, counters, and changes that wear off."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.check.effects import MY_NEXT_TURN, TURN_ENDS
from rulesrun.check.model import ACTIONS_LEFT, TURN_NUMBER
from rulesrun.check.typed import ABSENT
from rulesrun.runtime import chance
from rulesrun.runtime.events import (
    Part,
    audience_of,
    describe,
    plain_value,
    player_name,
    record,
    seen,
    zone_name,
)
from rulesrun.runtime.machine import ALL_DECIDING, AT_PHASE, AT_TURN, SEAT_DONE, Machine
from rulesrun.runtime.values import around, end_item


def first_turn(m: Machine, seat: int) -> int:
    return end_item(around(m, seat), 0, ABSENT)


def begin_turn(m: Machine, seat: int) -> None:
    m.turn = seat
    m.values[TURN_NUMBER] += 1
    if m.log is not None:
        record(m, "turn", seat, f"{player_name(seat)}'s turn.", number=m.values[TURN_NUMBER])
    if m.expiring:
        wear_off(m, MY_NEXT_TURN, seat)


def end_turn(m: Machine) -> None:
    if m.turn != ABSENT:
        m.values[ACTIONS_LEFT + m.turn] = 0
    if m.expiring:
        wear_off(m, TURN_ENDS)


def end_turns(m: Machine, outer_turn: int) -> None:
    end_turn(m)
    m.turn = outer_turn
    if outer_turn == ABSENT:
        m.skips = m.extra_turns = ()
        m.direction = 1
        for seat in range(len(m.pools)) if m.expiring else ():
            wear_off(m, MY_NEXT_TURN, seat)


def take_extra_turn(m: Machine) -> int:
    while m.extra_turns:
        seat, m.extra_turns = m.extra_turns[0], m.extra_turns[1:]
        if seat in m.active:
            return seat
    return ABSENT


def next_turn(m: Machine, seat: int) -> int:
    while m.active:
        seat = (seat + m.direction) % len(m.pools)
        if seat in m.active:
            if seat not in m.skips:
                return seat
            m.spend(len(m.skips))
            index = m.skips.index(seat)
            m.skips = m.skips[:index] + m.skips[index + 1 :]
            record(m, "order", seat, f"{player_name(seat)}'s turn is skipped.")
            count_final_turn(m, seat)
        if m.expiring:
            wear_off(m, MY_NEXT_TURN, seat)
    return ABSENT


def begin_final_round(m: Machine) -> None:
    m.final_turns = m.active
    record(m, "final round", ABSENT, "The final round begins: everyone has one more turn.")


def count_final_turn(m: Machine, seat: int) -> None:
    if m.final_turns:
        m.final_turns = tuple(s for s in m.final_turns if s != seat and s in m.active)


def eliminate(m: Machine, seats: Sequence[int]) -> None:
    for seat in [seat for seat in m.active if seat in seats]:
        record(m, "order", seat, f"{player_name(seat)} is out.")
    m.active = tuple(seat for seat in m.active if seat not in seats)


def bring_back(m: Machine, seats: Sequence[int]) -> None:
    for seat in [seat for seat in seats if seat not in m.active]:
        record(m, "order", seat, f"{player_name(seat)} is back in.")
    m.active = tuple(sorted({*m.active, *seats}))


def skip(m: Machine, seats: Sequence[int]) -> None:
    m.spend(len(m.skips))
    m.skips += tuple(seats)


def extra_turn(m: Machine, seats: Sequence[int]) -> None:
    m.spend(len(m.extra_turns))
    m.extra_turns += tuple(seats)
    for seat in seats:
        record(m, "order", seat, f"{player_name(seat)} gets an extra turn.")


def reverse(m: Machine) -> None:
    m.direction = -m.direction
    record(m, "order", ABSENT, "The order of play is reversed.")


def tell_phase(m: Machine, routine: int, me: int) -> None:
    """A phase run for one player is a step of theirs, and gets no heading."""
    if me == ABSENT:
        name = m.program.rules.routines[routine].name
        record(m, "phase", ABSENT, name, name=name)


def say(m: Machine, text: int, seats: Sequence[int], values: Sequence[Any]) -> None:
    template = m.program.rules.texts[text]
    parts: list[Part] = [template.pieces[0]]
    for type, value, piece in zip(template.types, values, template.pieces[1:], strict=True):
        parts += [describe(m, type, value), piece]
    record(m, "say", ABSENT, *parts, audience=audience_of(m, seats))


def set_counter(m: Machine, slot: int, value: int) -> None:
    is_news = m.log is not None and m.values[slot] != value
    m.values[slot] = value
    if is_news and (counter := m.program.counter_of[slot]).is_shown:
        index = slot - counter.base
        player = index if counter.holder == "player" else ABSENT
        whose: list[Part] = [f"{player_name(player)}'s "] if player != ABSENT else []
        if counter.holder == "card":
            whose = [seen(m, (index,)), f" in {zone_name(m.program, m.where[index])} has "]
        parts = *whose, f"{counter.name}: ", describe(m, counter.type, value), "."
        shown = plain_value(m.program, counter.type, value)
        record(m, "counter", player, *parts, name=counter.name, value=shown)


def undo_later(m: Machine, slot: int, when: int, player: int, change: int) -> None:
    m.spend(len(m.expiring))
    m.expiring += ((when, player, slot, False, change),)


def restore_later(m: Machine, slot: int, when: int, player: int) -> None:
    # A second temporary value must not take the first for the lasting one.
    m.spend(len(m.expiring))
    earlier = [entry for entry in m.expiring if entry[2] == slot and entry[3]]
    lasting = earlier[0][4] if earlier else m.values[slot]
    others = (entry for entry in m.expiring if entry not in earlier)
    m.expiring = (*others, (when, player, slot, True, lasting))


def wear_off(m: Machine, when: int, player: int = ABSENT) -> None:
    due = [entry for entry in m.expiring if entry[:2] == (when, player)]
    m.expiring = tuple(entry for entry in m.expiring if entry[:2] != (when, player))
    for _, _, slot, is_restore, amount in reversed(due):
        set_counter(m, slot, amount if is_restore else m.values[slot] - amount)


def all_decide(m: Machine, seats: Sequence[int], are_independent: bool) -> bool:
    """Hands over to simultaneous.py, which answers with (seats to run, their chance states)."""
    m.pause = ALL_DECIDING
    count = len(m.pools)
    m.answer = are_independent
    if are_independent:
        # Such a block uses no chance.
        m.question = (tuple(seats), (m.chance,) * count)
    else:
        m.question = (tuple(seats), tuple(chance.branch(m.chance, seat) for seat in range(count)))
    m.chance = chance.branch(m.chance, count)
    return True


def seat_done(m: Machine) -> bool:
    m.pause = SEAT_DONE
    return True


def at_phase(m: Machine, routine: int) -> bool:
    m.pause, m.answer = AT_PHASE, routine
    return True


def at_turn(m: Machine, seat: int) -> bool:
    """A test may change the answer, to make it another player's turn."""
    m.pause, m.answer = AT_TURN, seat
    return True
