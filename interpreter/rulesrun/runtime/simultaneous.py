"""`each player at once`.

Each seat decides on a private copy of the table as it stood when the block began, and only its
answers are kept. When all have decided, the block runs for real, seat by seat, on those answers.
So nothing shows early, and no seat's options can depend on another's pending choice.
"""

from __future__ import annotations

from typing import NamedTuple

from rulesrun.check.typed import ABSENT
from rulesrun.runtime.events import player_name, zone_name
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.machine import ALL_DECIDING, AT_PHASE, AT_TURN, DECIDING, SEAT_DONE, Machine
from rulesrun.runtime.moves import Move

_HINT = "Inside `each player at once`, players may only decide about their own cards and counters."


class Huddle(NamedTuple):
    # The table as the block began. It is shared between clones, and never changed.
    table: Machine
    # The seats yet to finish deciding; the first is deciding now.
    undecided: tuple[int, ...]
    answers: tuple[tuple[int, Move], ...] = ()
    # When no seat's block can affect another's, the real table runs ahead, unseen, and private
    # tables are made only for those who look.
    runs_ahead: bool = False

    @property
    def seats(self) -> tuple[int, ...]:
        seats: tuple[int, ...] = self.table.question[0]
        return seats

    def answers_of(self, seat: int) -> list[Move]:
        return [move for who, move in self.answers if who == seat]


def trial(huddle: Huddle, seat: int) -> Machine:
    """The seat's private table, after its answers so far."""
    m = huddle.table.clone()
    m.log = None
    m.answer = ((seat,), huddle.table.question[1])
    run(m)
    _replay(m, seat, huddle.answers_of(seat))
    check_trial(m, huddle, seat)
    return m


def check_trial(m: Machine, huddle: Huddle, seat: int) -> None:
    if m.pause == ALL_DECIDING:
        raise Fault("One `each player at once` can't be inside another.", "Put it after the first.")
    if m.pause == DECIDING and m.asked != seat:
        message = f"{player_name(m.asked)} is asked in the middle of {player_name(seat)}'s choices."
        raise Fault(message, _HINT)
    if m.where == huddle.table.where:
        return
    for zone, before in enumerate(huddle.table.zones):
        if m.zones[zone][: len(before)] != before and m.program.owner[zone] != seat:
            name = zone_name(m.program, zone)
            raise Fault(f"Players can't all take from {name} at the same moment.", _HINT)
        if m.program.owner[zone] not in (seat, ABSENT) and len(m.zones[zone]) > len(before):
            own = m.program.zone_of[zone].base + seat
            if any(m.where[card] != own for card in huddle.table.zones[own]):
                name = m.program.zone_of[zone].name
                hint = (
                    f"Put the cards in another zone, then write: pass each player's {name} to ..."
                )
                raise Fault(f"Players can't both take from `{name}` and add to each other's.", hint)


def next_seat(m: Machine, huddle: Huddle | None) -> tuple[Machine, Huddle | None]:
    """Goes on when a block begins, or a seat has finished: to the next seat, or past the block."""
    if huddle:
        huddle = Huddle(huddle.table, huddle.undecided[1:], huddle.answers, huddle.runs_ahead)
    elif m.answer:
        huddle = Huddle(m.clone(), m.question[0], (), runs_ahead=True)
        m.answer = m.question
    else:
        huddle = Huddle(m, m.question[0])
    if not huddle.runs_ahead:
        if huddle.undecided:
            return trial(huddle, huddle.undecided[0]), huddle
        m = _carry_out(huddle)
    m.run()
    return m, huddle if huddle.undecided else None


def _carry_out(huddle: Huddle) -> Machine:
    """Runs the block for real. The machine is left ready to run what follows."""
    m = huddle.table.clone()
    m.answer = huddle.table.question
    for seat in huddle.seats:
        run(m)
        _replay(m, seat, huddle.answers_of(seat))
        if m.pause != SEAT_DONE:
            raise _changed(seat)
    return m


def run(m: Machine) -> None:
    m.run()
    while m.pause in (AT_PHASE, AT_TURN):
        m.run()


def _replay(m: Machine, seat: int, answers: list[Move]) -> None:
    for move in answers:
        if m.pause != DECIDING or m.asked != seat or move not in m.moves:
            raise _changed(seat)
        m.answer = m.options[m.moves.index(move)]
        run(m)


def _changed(seat: int) -> Fault:
    return Fault(
        f"What others did at the same moment changed {player_name(seat)}'s options.", _HINT
    )
