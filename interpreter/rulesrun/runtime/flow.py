"""The stack of rules in progress: entering and leaving routines, and firing triggers."""

from __future__ import annotations

from typing import Any

from rulesrun.check.typed import ABSENT, GAME, TURN, TURNS
from rulesrun.runtime.choices import ask_keyed
from rulesrun.runtime.events import record
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.machine import OVER, Machine
from rulesrun.runtime.moves import Key, word
from rulesrun.runtime.program import (
    AT_ONCE,
    ENDING,
    FIRST_VALUE,
    IT,
    ME,
    ROUTINE,
    STEP,
    TOGETHER,
    Frame,
)
from rulesrun.runtime.turns import wear_off
from rulesrun.syntax import limits

# The engine's own steps and sites come before those of a game. Their frames have no routine.
FIRE, FIRE_CHOSEN, OPEN_WINDOW, WINDOW_ANSWERED, WINDOW_CLOSED = range(5)
ORDER_SITE, REACTION_SITE = range(2)


def enter(m: Machine, routine: int, me: int, it: int, *values: Any) -> None:
    frames = m.frames
    if len(frames) >= limits.RULES_IN_PROGRESS:
        raise endless_chain(m)
    frame = m.program.blank_frames[routine].copy()
    frame[ME] = me
    frame[IT] = it
    if values:
        frame[FIRST_VALUE : FIRST_VALUE + len(values)] = values
    frames.append(frame)


def finish(m: Machine) -> bool:
    if m.log is not None and (score := m.program.rules.score):
        # Only so that combos which count in the score reach the record.
        for seat in range(len(m.pools)):
            m.program.functions[score.id](m, seat)
    m.pause = OVER
    m.asked = ABSENT
    m.moves = m.options = []
    return True


def leave(m: Machine, label: int) -> None:
    """Abandons everything inside the innermost block with this label, and goes on after it."""
    wanted = m.program.labels[label]
    frames, exits = m.frames, m.program.exits
    depth = len(frames)
    while depth:
        depth -= 1
        around = exits[frames[depth][STEP]]
        if around.get(wanted, ABSENT) != ABSENT:
            for frame in frames[:depth:-1] if m.expiring else ():
                if frame[ROUTINE] != ABSENT:
                    wear_off(m, frame[ROUTINE])
            del frames[depth + 1 :]
            frames[depth][STEP] = around[wanted]
            return
        if around and ENDING.get(wanted) in around:
            return
        if AT_ONCE in around:
            m.due_to_leave = label
            return
    what = {GAME: "The game", TURN: "A turn", TURNS: "`take turns`"}.get(wanted)
    raise Fault(
        f"{what or f'`{wanted.name}`'} is not under way here, so it can't be ended.",
        "Use this line only inside what it ends.",
    )


def leave_if_due(m: Machine) -> None:
    label, m.due_to_leave = m.due_to_leave, ABSENT
    if label != ABSENT:
        leave(m, label)


def is_inside(m: Machine, label: str) -> bool:
    exits = m.program.exits
    return any(label in exits[frame[STEP]] for frame in m.frames)


def is_running(m: Machine, routine: int) -> bool:
    return any(frame[ROUTINE] == routine for frame in m.frames)


def is_settled(m: Machine) -> bool:
    """Whether no action or trigger is under way."""
    routines = m.program.rules.routines
    return not is_inside(m, AT_ONCE) and all(
        frame[ROUTINE] != ABSENT and routines[frame[ROUTINE]].kind in ("play", "phase")
        for frame in m.frames
    )


def fire_waiting(m: Machine, orderer: int) -> None:
    if m.waiting and not is_inside(m, TOGETHER):
        m.frames.append([FIRE, orderer, ABSENT, m.waiting])
        m.waiting = ()


def fire(m: Machine, frame: Frame) -> bool:
    """Fires the next trigger of the frame's queue, which is kept in its IT slot."""
    program, orderer = m.program, frame[ME]
    ready: dict[Key, int] = {}
    queue = frame[IT]
    m.spend(len(queue))
    for index, (hook, player, card) in enumerate(queue):
        trigger = program.rules.triggers[hook]
        if trigger.is_instead or program.functions[trigger.condition.id](m, player, card):
            is_known = orderer != ABSENT and (m.known[orderer] | m.known[-1]) >> card & 1
            ready.setdefault(m.faces[card] if is_known else word("A hidden card"), index)
            if orderer == ABSENT:
                frame[IT] = queue[index:]
                ready = {0: 0}
                break
    if not ready:
        m.frames.pop()
        return False
    frame[STEP] = FIRE_CHOSEN
    if len(ready) > 1:
        return ask_keyed(m, orderer, ready, (ORDER_SITE,))
    (m.answer,) = ready.values()
    return False


def fire_chosen(m: Machine, frame: Frame) -> None:
    queue, index = frame[IT], m.answer
    hook, player, card = queue[index]
    frame[IT] = queue[:index] + queue[index + 1 :]
    frame[STEP] = FIRE
    enter(m, m.program.rules.triggers[hook].routine.id, player, card)


def note_trigger(m: Machine, frame: Frame) -> None:
    name = m.program.rules.routines[frame[ROUTINE]].name
    record(m, "trigger", frame[ME], audience=0, name=name, routine=frame[ROUTINE])


def endless_chain(m: Machine) -> Fault:
    recent = [frame[ROUTINE] for frame in m.frames[len(m.frames) // 2 :]]
    routines = [m.program.rules.routines[i] for i in sorted(set(recent) - {ABSENT})]
    names = ", ".join(f"`{routine.name}` (line {routine.span.line})" for routine in routines[:12])
    return Fault(
        f"These rules set each other off without end: {names}.",
        "Give one of them a condition that stops the loop.",
    )
