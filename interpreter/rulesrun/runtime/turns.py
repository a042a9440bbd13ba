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
from rulesrun.runtime.program import STEP


def first_turn(m: Machine, seat: int) -> int:
    m.outer_turns += ((m.turn, 0 if m.turn == ABSENT else m.values[ACTIONS_LEFT + m.turn]),)
    return next_turn(m, (seat - m.direction) % len(m.pools))


def begin_turn(m: Machine) -> None:
    record(m, "turn", m.turn, f"{player_name(m.turn)}'s turn.", number=m.values[TURN_NUMBER])
    wear_off(m, MY_NEXT_TURN, m.turn)


def end_turns(m: Machine) -> None:
    """Tidies up after each `take turns` that is no longer under way, however it was left."""
    depth = sum(m.program.turn_depths[frame[STEP]] for frame in m.frames)
    while len(m.outer_turns) > depth:
        if m.turn != ABSENT:
            m.values[ACTIONS_LEFT + m.turn] = 0
        wear_off(m, TURN_ENDS, len(m.outer_turns))
        (m.turn, budget), m.outer_turns = m.outer_turns[-1], m.outer_turns[:-1]
        if m.turn != ABSENT:
            m.values[ACTIONS_LEFT + m.turn] = budget
        if not m.outer_turns:
            m.skips = m.extra_turns = ()
            m.direction = 1
            for seat in range(len(m.pools)):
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


def undo_later(m: Machine, slot: int, when: int, player: int, change: int | None = None) -> None:
    """Notes a change that will wear off: an addition, or with no `change`, a new value."""
    m.spend(len(m.expiring))
    # Turns can be taken within a turn, so the end of one is known by its depth.
    whose = max(1, len(m.outer_turns)) if when == TURN_ENDS else player
    amount = m.values[slot] if change is None else change
    m.expiring += ((when, whose, slot, change is None, amount),)


def wear_off(m: Machine, when: int, player: int = ABSENT) -> None:
    """Undoes the changes that are due, leaving later ones to the same counter in force."""
    for index in reversed(range(len(m.expiring))):
        entries = list(m.expiring)
        if entries[index][:2] != (when, player):
            continue
        m.spend(len(entries))
        _, _, slot, is_restore, amount = entries.pop(index)
        later = [i for i in range(index, len(entries)) if entries[i][2] == slot]
        cover = next((i for i in later if entries[i][3]), None)
        before = m.values[slot] if cover is None else entries[cover][4]
        added = sum(entries[i][4] for i in later if cover is None or i < cover)
        value = amount + added if is_restore else before - amount
        if cover is not None:
            entries[cover] = (*entries[cover][:4], value)
        m.expiring = tuple(entries)
        if cover is None:
            set_counter(m, slot, value)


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
