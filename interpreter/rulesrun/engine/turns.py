"""The order of play, and who is still in."""

from __future__ import annotations

from rulesrun.engine.counters import MY_NEXT_TURN, TURN_ENDS, wear_off
from rulesrun.engine.events import record
from rulesrun.engine.machine import Machine, spend
from rulesrun.engine.records import Kind
from rulesrun.engine.tables import ABSENT, ACTIONS_LEFT, NO_ITEMS, TURN_NUMBER, TURNS


def around(m: Machine, first: int) -> list[int]:
    """The players still in, in the order of play, from `first`."""
    seats = (m.program.clockwise if m.direction > 0 else m.program.anticlockwise)[first]
    return seats if len(m.active) == len(seats) else [seat for seat in seats if seat in m.active]


def next_player(m: Machine, seat: int) -> int:
    for _ in range(m.program.seats):
        seat = (seat + m.direction) % m.program.seats
        if seat in m.active:
            return seat
    return ABSENT


def first_turn(m: Machine, seat: int) -> int:
    budget = 0 if m.turn == ABSENT else m.values[ACTIONS_LEFT + m.turn]
    m.outer_turns, m.outer_budgets = [*m.outer_turns, m.turn], [*m.outer_budgets, budget]
    return next_turn(m, seat - m.direction)


def next_turn(m: Machine, seat: int) -> int:
    while m.active:
        seat = (seat + m.direction + m.program.seats) % m.program.seats
        if len(m.active) == m.program.seats or seat in m.active:
            if seat not in m.skips:
                return seat
            spend(m, len(m.skips))
            m.skips = m.skips.copy()
            m.skips.remove(seat)
            record(m, Kind.SKIPPED, seat)
            count_final_turn(m, seat)
        wear_off(m, MY_NEXT_TURN, seat)
    return ABSENT


def take_extra_turn(m: Machine) -> int:
    while m.extra_turns:
        seat = m.extra_turns[0]
        m.extra_turns = m.extra_turns[1:]
        if seat in m.active:
            return seat
    return ABSENT


def tell_turn(m: Machine) -> None:
    record(m, Kind.TURN, m.turn, [m.values[TURN_NUMBER]])


def end_turns(m: Machine) -> None:
    """Tidies up after each `take turns` that is no longer under way, however it was left."""
    depth = sum(m.program.blocks[frame.step].labels.count(TURNS) for frame in m.frames)
    while len(m.outer_turns) > depth:
        if m.turn != ABSENT:
            m.values[ACTIONS_LEFT + m.turn] = 0
        wear_off(m, TURN_ENDS, len(m.outer_turns))
        m.turn = m.outer_turns[-1]
        if m.turn != ABSENT:
            m.values[ACTIONS_LEFT + m.turn] = m.outer_budgets[-1]
        left = len(m.outer_turns) - 1
        m.outer_turns, m.outer_budgets = m.outer_turns[:left], m.outer_budgets[:left]
        if not left:
            m.skips, m.extra_turns, m.direction = NO_ITEMS, NO_ITEMS, 1
            for seat in range(m.program.seats):
                wear_off(m, MY_NEXT_TURN, seat)


def begin_final_round(m: Machine) -> None:
    m.is_final_round, m.final_turns = True, m.active
    record(m, Kind.FINAL_ROUND, ABSENT)


def count_final_turn(m: Machine, seat: int) -> None:
    m.final_turns = [other for other in m.final_turns if other != seat and other in m.active]


def eliminate(m: Machine, seats: list[int]) -> None:
    for seat in m.active:
        if seat in seats:
            record(m, Kind.OUT, seat)
    m.active = [seat for seat in m.active if seat not in seats]


def bring_back(m: Machine, seats: list[int]) -> None:
    for seat in seats:
        if seat not in m.active:
            record(m, Kind.BACK_IN, seat)
    m.active = [seat for seat in range(m.program.seats) if seat in m.active or seat in seats]


def skip(m: Machine, seats: list[int]) -> None:
    spend(m, len(m.skips))
    m.skips = m.skips + seats


def extra_turn(m: Machine, seats: list[int]) -> None:
    spend(m, len(m.extra_turns))
    m.extra_turns = m.extra_turns + seats
    for seat in seats:
        record(m, Kind.EXTRA_TURN, seat)


def reverse(m: Machine) -> None:
    m.direction = -m.direction
    record(m, Kind.REVERSED, ABSENT)
