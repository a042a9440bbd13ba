"""Reading a paused machine: scores, winners, broken invariants, and what went wrong."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.check.model import Function
from rulesrun.check.typed import ABSENT
from rulesrun.runtime.events import player_name, zone_name
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.knowledge import known_to
from rulesrun.runtime.machine import OVER, Machine
from rulesrun.runtime.program import ME, ROUTINE, STEP
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span

_CHAIN_SHOWN = 8


def evaluate(m: Machine, function: Function, me: int = ABSENT) -> Any:
    """Works out a value and leaves no trace."""
    log, m.log = m.log, None
    m.fuel = limits.STEPS_BETWEEN_DECISIONS
    try:
        return m.program.functions[function.id](m, me)
    except (Fault, RecursionError) as fault:
        raise as_error(m, fault) from None
    finally:
        m.log = log


def winners(m: Machine) -> list[int]:
    rule = m.program.rules.winners
    return sorted(set(evaluate(m, rule))) if rule and m.pause == OVER else []


def scores(m: Machine) -> list[int]:
    """A game with no `score` gives its winners 1."""
    rule, seats = m.program.rules.score, range(len(m.pools))
    if rule is None:
        won = winners(m)
        return [int(seat in won) for seat in seats]
    return [int(evaluate(m, rule, seat)) for seat in seats]


def knows(m: Machine, seat: int, cards: Sequence[int]) -> bool:
    known = known_to(m, seat)
    return all(known >> card & 1 for card in cards)


def check_invariants(m: Machine) -> None:
    program = m.program
    for rule in program.rules.invariants:
        if not evaluate(m, rule):
            hint = "Either a rule is wrong, or this line promises too much."
            raise _error(m, "This `always` rule is broken.", rule.span, hint)
    for zone, declared in enumerate(program.zone_of):
        if declared.never_holds:
            for face in declared.never_holds.intersection(map(m.faces.__getitem__, m.zones[zone])):
                name = program.rules.faces[face].name
                message = f"`{name}` is in {zone_name(program, zone)}, which never holds it."
                raise _error(m, message, declared.span, "Move it out before anyone has to decide.")


def as_error(m: Machine, fault: Fault | RecursionError) -> RulesError:
    program = m.program
    spans = (program.step_spans[frame[STEP]] for frame in reversed(m.frames))
    span = program.failed_line(fault.__traceback__) or next(filter(None, spans), None)
    if isinstance(fault, RecursionError):
        hint = "Look for an action whose `only if` asks, through `can`, about itself."
        return _error(m, "This depends on itself without end.", span, hint)
    return _error(m, fault.message, span, fault.hint)


def _error(m: Machine, message: str, span: Span | None, hint: str) -> RulesError:
    chain = []
    for frame in (frame for frame in m.frames if frame[ROUTINE] != ABSENT):
        routine = m.program.rules.routines[frame[ROUTINE]]
        who = "" if frame[ME] == ABSENT else f" for {player_name(frame[ME])}"
        chain.append(f"{routine.name}{who} (line {routine.span.line})")
    if len(chain) > _CHAIN_SHOWN:
        chain[_CHAIN_SHOWN // 2 : -_CHAIN_SHOWN // 2] = ["..."]
    return RulesError(Diagnostic(message, span, hint, (f"during: {' > '.join(chain)}",)))
