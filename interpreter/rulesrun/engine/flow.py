"""The stack of rules in progress: leaving blocks, firing triggers, and pausing."""

from __future__ import annotations

from rulesrun.engine import chance, triggers
from rulesrun.engine.choices import ask
from rulesrun.engine.counters import wear_off
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import (
    ALL_DECIDING,
    AT_PHASE,
    AT_TURN,
    OVER,
    SEAT_DONE,
    Machine,
    enter,
    spend,
)
from rulesrun.engine.options import HIDDEN_RULE, ITEM, RULE, key_of, option, starting
from rulesrun.engine.records import Frame
from rulesrun.engine.tables import (
    ABSENT,
    AT_ONCE,
    GAME,
    GAME_ENDING,
    NO_ITEMS,
    TOGETHER,
    TURN,
    TURN_ENDING,
)
from rulesrun.subset import Fault
from rulesrun.syntax import limits

# The engine's own steps and sites come before those of a game.
FIRE, FIRE_CHOSEN, NEXT_REACTOR, REACTOR_ANSWERED, REACTION_OVER = range(5)
ORDER_SITE, REACTION_SITE = range(2)


def finish(m: Machine) -> bool:
    program = m.program
    if program.score != ABSENT:
        scores: list[int] = []
        for seat in range(program.seats):
            m.steps_left = limits.STEPS_BETWEEN_DECISIONS
            scores.append(program.tests[program.score](m, seat, ABSENT))
        m.final_scores = scores
    m.pause, m.asked, m.options = OVER, ABSENT, NO_ITEMS
    return True


def leave(m: Machine, label: int) -> None:
    """Abandons everything inside the innermost block with this label, and goes on after it."""
    frames = m.frames
    depth = len(frames)
    while depth:
        depth -= 1
        blocks = m.program.blocks[frames[depth].step]
        labels = blocks.labels
        if not labels:
            continue
        if label in labels and (after := blocks.afters[labels.index(label)]) != ABSENT:
            if m.changes:
                _end_phases(m, depth)
            del frames[depth + 1 :]
            frames[depth].step = after
            return
        # While a game or a turn is ending, ending it again does nothing.
        if (label == GAME and GAME_ENDING in labels) or (label == TURN and TURN_ENDING in labels):
            return
        if AT_ONCE in labels:
            m.due_to_leave = label
            return
    raise Fault(Trouble.NOT_UNDER_WAY, label)


def _end_phases(m: Machine, depth: int) -> None:
    for frame in reversed(m.frames[depth + 1 :]):
        if frame.routine != ABSENT:
            wear_off(m, frame.routine, ABSENT)


def is_inside(m: Machine, label: int) -> bool:
    return any(label in m.program.blocks[frame.step].labels for frame in m.frames)


def is_settled(m: Machine) -> bool:
    """Whether no action or trigger is under way."""
    return not is_inside(m, AT_ONCE) and all(
        frame.routine != ABSENT and m.program.routines[frame.routine].is_phase for frame in m.frames
    )


def fire_waiting(m: Machine, orderer: int) -> None:
    if m.waiting and not is_inside(m, TOGETHER):
        m.frames.append(Frame(FIRE, ABSENT, orderer, ABSENT, [], [m.waiting], []))
        m.waiting = NO_ITEMS


def fire(m: Machine, frame: Frame) -> bool:
    """Picks the next trigger from the frame's queue, or lets the frame's player pick."""
    queue, orderer = frame.lists[0], frame.me
    spend(m, len(queue))
    ready: list[int] = []
    keys: list[int] = []
    for place, entry in enumerate(queue):
        trigger, card = triggers.trigger_of(m, entry), triggers.card_of(entry)
        if trigger.is_instead or m.program.tests[trigger.test](m, triggers.player_of(entry), card):
            if orderer == ABSENT:
                # Those before it have missed their moment.
                frame.lists[0] = queue[place:]
                ready.append(0)
                break
            form = RULE if m.known[card] >> orderer & 1 else HIDDEN_RULE
            offered = option(form, place) + starting(ABSENT, card)
            if key_of(m, offered) not in keys:
                keys.append(key_of(m, offered))
                ready.append(offered)
    if not ready:
        m.frames.pop()
        return False
    frame.step = FIRE_CHOSEN
    if len(ready) > 1:
        return ask(m, ORDER_SITE, orderer, ready)
    m.answer = ready[0]
    return False


def fire_chosen(m: Machine, frame: Frame) -> bool:
    queue = frame.lists[0].copy()
    entry = queue.pop(m.answer & ITEM)
    frame.lists[0], frame.step = queue, FIRE
    routine = triggers.trigger_of(m, entry).routine
    enter(m, routine, triggers.player_of(entry), triggers.card_of(entry))
    return False


def all_decide(m: Machine, seats: list[int], are_independent: int) -> bool:
    """Hands over to play.py, which says whose blocks to run."""
    count = m.program.seats
    m.pause, m.answer, m.together = ALL_DECIDING, are_independent, seats
    # An independent block uses no chance.
    m.streams = [
        m.chance if are_independent else chance.branch(m.chance, seat) for seat in range(count)
    ]
    m.chance = chance.branch(m.chance, count)
    return True


def begin_at_once(m: Machine) -> list[int]:
    m.chance_afterwards = m.chance
    return m.seats_to_run


def begin_seat(m: Machine, seat: int) -> None:
    m.chance = m.streams[seat]


def seat_done(m: Machine) -> bool:
    m.pause = SEAT_DONE
    return True


def end_at_once(m: Machine) -> None:
    m.chance = m.chance_afterwards
    label, m.due_to_leave = m.due_to_leave, ABSENT
    if label != ABSENT:
        leave(m, label)


def at_phase(m: Machine, routine: int) -> bool:
    m.pause, m.answer = AT_PHASE, routine
    return True


def at_turn(m: Machine, seat: int) -> bool:
    """A test may change the answer, to make it another player's turn."""
    m.pause, m.answer = AT_TURN, seat
    return True
