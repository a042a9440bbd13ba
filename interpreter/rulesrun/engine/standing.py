"""What standing rules need to know of the rules in progress."""

from __future__ import annotations

from rulesrun.engine.events import seat_set
from rulesrun.engine.flow import REACTION_OVER, is_inside
from rulesrun.engine.machine import Machine, enter
from rulesrun.engine.records import CANCELLED, PENDING
from rulesrun.engine.tables import ABSENT, AT_ONCE, TOGETHER


def settle(m: Machine) -> None:
    if _is_at_rest(m):
        start_next(m)


def start_next(m: Machine) -> None:
    """Starts the first `whenever` rule that holds. Each ends by calling this, so rules that never
    stop pile up, and the error can name them."""
    for number in m.program.whenever:
        trigger = m.program.triggers[number]
        if m.program.tests[trigger.test](m, ABSENT, ABSENT):
            enter(m, trigger.routine, ABSENT, ABSENT)
            return


def _is_at_rest(m: Machine) -> bool:
    """Whether no effect is half done. An action may be waiting for reactions."""
    for frame in m.frames:
        if frame.routine == ABSENT:
            if frame.step != REACTION_OVER:
                return False
        elif not (
            m.program.routines[frame.routine].is_phase
            or frame.status == PENDING
            or frame.status == CANCELLED
        ):
            return False
    return not is_inside(m, AT_ONCE) and not is_inside(m, TOGETHER)


def actor(m: Machine, actions: list[int], helpers: list[int]) -> int:
    """Whose action the running line is part of, if that is one of `actions`. `helpers` are the
    phases and events that those run."""
    depth = _depth_of(m, actions, helpers)
    return ABSENT if depth == ABSENT else m.frames[depth].me


def shrug_off(m: Machine, action: int, seats: list[int]) -> None:
    m.frames[action].spared |= seat_set(seats)


def has_shrugged_off(m: Machine, actions: list[int], helpers: list[int], seat: int) -> bool:
    depth = _depth_of(m, actions, helpers)
    return depth != ABSENT and seat >= 0 and m.frames[depth].spared >> seat & 1 == 1


def _depth_of(m: Machine, actions: list[int], helpers: list[int]) -> int:
    for depth in reversed(range(len(m.frames))):
        if m.frames[depth].routine in actions:
            return depth
        if m.frames[depth].routine not in helpers:
            break
    return ABSENT
