"""Reading a paused machine: scores, winners and broken promises. None of it leaves a trace."""

from __future__ import annotations

from rulesrun.engine.faults import Trouble
from rulesrun.engine.lists import distinct
from rulesrun.engine.machine import OVER, Machine, begin_peeking
from rulesrun.engine.tables import ABSENT, NO_ITEMS
from rulesrun.subset import Fault


def would_win(m: Machine) -> list[int]:
    """Who would win if the game ended now."""
    begin_peeking(m)
    return sorted(distinct(m.program.winners(m, ABSENT, ABSENT)))


def winners(m: Machine) -> list[int]:
    return would_win(m) if m.pause == OVER else NO_ITEMS


def scores(m: Machine) -> list[int]:
    """A game with no `score` gives its winners 1."""
    program = m.program
    if program.score == ABSENT:
        won = winners(m)
        return [int(seat in won) for seat in range(program.seats)]
    return m.final_scores or [_peek(m, program.score, seat) for seat in range(program.seats)]


def team_of(m: Machine, seat: int) -> list[int]:
    """Where teams change. A player whose side can't be told yet is alone."""
    try:
        sides = [_peek(m, m.program.side, other) for other in range(m.program.seats)]
    except Fault:
        return [seat]
    return [other for other, side in enumerate(sides) if side == sides[seat]]


def check_invariants(m: Machine) -> None:
    program = m.program
    for test in program.invariants:
        if not _peek(m, test, ABSENT):
            raise Fault(Trouble.INVARIANT_BROKEN, test)
    for zone in program.guarded_zones:
        banned = program.zones[zone].never_holds
        for card in m.zones[zone]:
            if banned[m.faces[card]]:
                raise Fault(Trouble.ZONE_HOLDS_BANNED_CARD, zone, m.faces[card])


def _peek(m: Machine, test: int, me: int) -> int:
    begin_peeking(m)
    return m.program.tests[test](m, me, ABSENT)
