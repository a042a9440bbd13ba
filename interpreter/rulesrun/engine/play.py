"""A game from one decision to the next, also while players decide at once.

In `each player at once`, each seat decides on a private copy of the table as it stood when the
block began, and only its answers are kept. When all have decided, the block runs for real, seat by
seat, on those answers. So nothing shows early, and no seat's options can hang on another's choice.
"""

from __future__ import annotations

from attrs import define

from rulesrun.engine import outcome
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import (
    ALL_DECIDING,
    AT_PHASE,
    AT_TURN,
    DECIDING,
    OVER,
    SEAT_DONE,
    UNFINISHED,
    Machine,
    run,
    unrecorded_clone,
)
from rulesrun.engine.options import key_of, place_of_key
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault, Shared, clone
from rulesrun.syntax import limits

# Each pause copies the table or starts a fresh budget of steps, so it counts as many.
_PAUSES_BETWEEN_DECISIONS = limits.STEPS_BETWEEN_DECISIONS // 50
_CAP = limits.DECISIONS
_CHECKED_AT = [DECIDING, OVER]
# Where a test can hold a game, besides at the start of the phase with a given number.
NOWHERE, ANY_TURN = -1, -2


@define(eq=False)
class Play:
    # While players decide at once, this is the private table of the one being asked.
    m: Machine
    # Then, the table as the block began.
    table: Shared[Machine | None]
    # The seats that have answered in the block, and the key of each answer.
    answerers: list[int]
    answers: list[int]
    has_checks: bool
    # The seats yet to finish deciding; the first is deciding now.
    undecided: Shared[list[int]] = NO_ITEMS
    # When no seat's block can affect another's, the real table runs ahead, unseen, and private
    # tables are made only for those who look.
    runs_ahead: bool = False
    decisions: int = 0
    stops_at: int = NOWHERE


def new_play(m: Machine) -> Play:
    """It has yet to `advance` to its first decision."""
    return Play(m, None, [], [], bool(m.program.invariants) or bool(m.program.guarded_zones))


def is_over(play: Play) -> bool:
    return play.m.pause >= OVER


def shared_table(play: Play) -> Machine:
    """The table as everyone has seen it so far."""
    return play.m if play.table is None else play.table


def apply(play: Play, place: int) -> None:
    """Answers the open question with one of its options."""
    m = play.m
    m.answer = m.options[place]
    play.decisions += 1
    if play.table is not None:
        play.answerers.append(m.asked)
        play.answers.append(key_of(m, m.answer))
    run(m)
    if m.pause != DECIDING or play.table is not None or play.has_checks or play.decisions >= _CAP:
        settle(play)


def advance(play: Play) -> None:
    run(play.m)
    settle(play)


def settle(play: Play) -> None:
    """Goes on from a pause to the next decision, or the end."""
    if play.m.pause != DECIDING or not play.runs_ahead:
        _run_through_pauses(play)
    pause = play.m.pause
    if play.has_checks and play.table is None and pause in _CHECKED_AT:
        outcome.check_invariants(play.m)
    if play.decisions >= _CAP and pause == DECIDING:
        abandon(play)


def abandon(play: Play) -> None:
    m = clone(shared_table(play))
    m.pause, m.asked, m.options = UNFINISHED, ABSENT, NO_ITEMS
    play.m, play.table = m, None


def private_table(play: Play, seat: int) -> Machine:
    """What a seat has before it while players decide at once. It is not to be changed."""
    table = shared_table(play)
    if play.table is None or seat not in table.together:
        return table
    if seat == play.m.asked and not play.runs_ahead:
        return play.m
    return trial(table, seat, answers_of(play, seat))


def ask_first(play: Play, seat: int) -> None:
    """Turns to one of the seats that have yet to decide."""
    if play.table is not None:
        play.undecided = [seat, *[other for other in play.undecided if other != seat]]
        play.runs_ahead = False
        play.m = trial(play.table, seat, answers_of(play, seat))


def answers_of(play: Play, seat: int) -> list[int]:
    return [key for who, key in zip(play.answerers, play.answers, strict=True) if who == seat]


def trial(table: Machine, seat: int, answers: list[int]) -> Machine:
    """A seat's private table, after its answers so far."""
    m = unrecorded_clone(table)
    m.seats_to_run = [seat]
    _replay(m, seat, answers)
    _check_trial(m, table, seat)
    return m


def run_on(m: Machine) -> None:
    """Runs past the pauses that are only for tests."""
    run(m)
    while m.pause == AT_PHASE or m.pause == AT_TURN:
        run(m)


def _run_through_pauses(play: Play) -> None:
    for _ in range(_PAUSES_BETWEEN_DECISIONS):
        m = play.m
        if m.pause == AT_PHASE or m.pause == AT_TURN:
            here = m.answer if m.pause == AT_PHASE else ANY_TURN
            if here == play.stops_at and play.table is None:
                return
            run(m)
            continue
        if play.table is not None and not play.runs_ahead:
            _check_trial(m, play.table, play.undecided[0])
        if m.pause != ALL_DECIDING and m.pause != SEAT_DONE:
            return
        _next_seat(play)
    raise Fault(Trouble.ENDLESS)


def _next_seat(play: Play) -> None:
    """Goes on when a block begins, or a seat has finished: to the next seat, or past the block."""
    m, table, undecided = play.m, play.table, play.undecided[1:]
    if table is None:
        play.runs_ahead = m.answer != 0
        table = clone(m) if play.runs_ahead else m
        m.seats_to_run = undecided = m.together
        play.answerers.clear()
        play.answers.clear()
    if not play.runs_ahead:
        if undecided:
            m = trial(table, undecided[0], answers_of(play, undecided[0]))
        else:
            m = _carry_out(play, table)
    if play.runs_ahead or not undecided:
        run(m)
    play.m, play.undecided = m, undecided
    play.table = table if undecided else None


def _carry_out(play: Play, table: Machine) -> Machine:
    """Runs the block for real. The machine is left ready to run what follows."""
    m = clone(table)
    m.seats_to_run = table.together
    for seat in table.together:
        _replay(m, seat, answers_of(play, seat))
        if m.pause != SEAT_DONE:
            raise Fault(Trouble.OPTIONS_CHANGED, seat)
    return m


def _replay(m: Machine, seat: int, answers: list[int]) -> None:
    run_on(m)
    for key in answers:
        place = place_of_key(m, key) if m.pause == DECIDING and m.asked == seat else ABSENT
        if place == ABSENT:
            raise Fault(Trouble.OPTIONS_CHANGED, seat)
        m.answer = m.options[place]
        run_on(m)


def _check_trial(m: Machine, table: Machine, seat: int) -> None:
    if m.pause == ALL_DECIDING:
        raise Fault(Trouble.AT_ONCE_INSIDE_ANOTHER)
    if m.pause == DECIDING and m.asked != seat:
        raise Fault(Trouble.ASKED_OUT_OF_TURN, m.asked, seat)
    if m.where == table.where:
        return
    for zone, before in enumerate(table.zones):
        owner, now = m.program.zones[zone].owner, m.zones[zone]
        if owner == seat or now == before:
            continue
        if now[: len(before)] != before:
            raise Fault(Trouble.ALL_TAKE_FROM_ONE_ZONE, zone)
        own = zone - owner + seat
        if owner != ABSENT and any(m.where[card] != own for card in table.zones[own]):
            raise Fault(Trouble.ALL_TAKE_AND_ADD, zone)
