"""An action's life: it is offered, announced, open to reactions, and resolves unless cancelled.

A reaction is an action too, on a frame above the one that it answers, so reactions nest to any
depth and resolve last in, first out.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Any

from attrs import evolve

from rulesrun.check.model import Routine
from rulesrun.check.typed import ABSENT, Type
from rulesrun.runtime.choices import ask
from rulesrun.runtime.events import (
    Cards,
    Part,
    Private,
    describe,
    player_name,
    record,
    seen,
    tell,
    zone_name,
)
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.flow import (
    OPEN_WINDOW,
    REACTION_SITE,
    WINDOW_ANSWERED,
    WINDOW_CLOSED,
    enter,
)
from rulesrun.runtime.machine import DECIDING, Machine
from rulesrun.runtime.moves import DECLINE, DONE, Move, labelled
from rulesrun.runtime.program import (
    CANCELLED,
    CARD,
    FIRST_VALUE,
    FREE,
    GIVEN,
    IT,
    ME,
    MODE,
    NEW_TARGET,
    NEW_TARGETS,
    NO_CHOICE,
    PAID,
    PENDING,
    ROUTINE,
    STATUS,
    STEP,
    Action,
    Frame,
)
from rulesrun.runtime.values import note_combo

# An action that could be taken: (action, card, first choice or None).
Option = tuple[int, int, Any]
# A window's frame holds who acted last (ME) and the action (IT), then these.
_ASKED_SO_FAR, _USED, _REACTION = range(IT + 1, IT + 4)


def offer(
    m: Machine, site: int, seat: int, actions: Sequence[int], mode: int, card: int = ABSENT
) -> bool:
    moves, options = _gather(m, seat, actions, ABSENT, mode, card)
    asked_at = m.program.sites[site]
    if asked_at.is_optional:
        if not moves:
            m.answer = None
            return False
        moves.append(m.program.moves[DONE if asked_at.is_one_of_many else DECLINE])
        options.append(None)
    elif not moves:
        raise _no_legal_move(m, seat, actions)
    elif len(actions) == 1 and mode != PAID and m.program.actions[actions[0]].kind == NO_CHOICE:
        m.answer = options[0]
        return False
    m.pause = DECIDING
    m.asked = seat
    m.question = (site,)
    m.moves = moves
    m.options = options
    return True


def _no_legal_move(m: Machine, seat: int, actions: Sequence[int]) -> Fault:
    names = [m.program.rules.routines[action].name for action in actions[:8]]
    none = f"not one of {', '.join(names)} is" if names[1:] else f"{''.join(names)} is not"
    return Fault(
        f"{player_name(seat)} has no legal move: {none} possible.",
        "Write `may`, or check first with `if I can`. A card's action needs the card.",
    )


def offer_with(
    m: Machine, site: int, seat: int, actions: Sequence[int], mode: int, first: Any
) -> bool:
    (number,) = actions
    action = m.program.actions[number]
    card = _card_for(m, action, seat)
    is_possible = card is not None and first in (action.options(m, seat, card, ABSENT, mode) or ())
    m.answer = (number, card, first) if is_possible else None
    if not m.program.sites[site].is_optional:
        if not is_possible:
            raise _no_legal_move(m, seat, actions)
        return False
    if not is_possible:
        return False
    moves, _ = labelled(m, seat, action.kind, [first], action.moves)
    return ask(m, seat, [*moves, m.program.moves[DECLINE]], [m.answer, None], (site,))


def offer_card(
    m: Machine, site: int, seat: int, actions: Sequence[int], mode: int, card: int
) -> bool:
    """Nothing happens if the card has no effect, or its effect is not possible."""
    own = [number for number in actions if m.program.actions[number].routine.face == m.faces[card]]
    m.answer = None
    is_possible = own and m.program.actions[own[0]].options(m, seat, card, ABSENT, mode)
    return bool(is_possible) and offer(m, site, seat, own, mode, card)


def can(m: Machine, seat: int, actions: Sequence[int]) -> bool:
    m.spend(10 * len(actions))
    for number in actions:
        action = m.program.actions[number]
        card = _card_for(m, action, seat)
        if card is not None and action.options(m, seat, card, ABSENT, FREE):
            return True
    return False


def _card_for(m: Machine, action: Action, seat: int) -> int | None:
    """ABSENT if the action needs no card, and None if the seat lacks the one that it needs."""
    if not action.sources:
        return ABSENT
    return next((c for c in m.zones[action.sources[seat]] if m.faces[c] == action.face), None)


def start(m: Machine, option: Option, seat: int, it: int, mode: int) -> None:
    action, card, first = option
    enter(m, action, seat, it, *(() if first is None else (first,)))
    frame = m.frames[-1]
    frame[CARD], frame[MODE], frame[GIVEN] = card, mode, int(first is not None)


def start_with(m: Machine, action: int, seat: int, mode: int, *values: Any) -> None:
    enter(m, action, seat, ABSENT, *values)
    m.frames[-1][MODE] = mode


def announce(m: Machine, frame: Frame) -> None:
    routine = m.program.rules.routines[frame[ROUTINE]]
    parts = describe_action(m, frame)
    if routine.kind == "reaction":
        parts += [" in answer to ", _whose(m, m.frames[frame[IT]])]
    for index, choice in enumerate(routine.choices):
        if choice.variable.type is Type.COMBO and frame[STATUS] != CANCELLED:
            combo = frame[FIRST_VALUE + index]
            note_combo(m, combo[2], combo[4], combo[3])
    card = seen(m, () if frame[CARD] == ABSENT else (frame[CARD],))
    record(m, routine.kind, frame[ME], *parts, ".", name=routine.name, cards=card)


def describe_action(m: Machine, frame: Frame) -> list[Part]:
    """`P1 plays Steal on P2, Coin`, or `P1: Buy Coin`."""
    routine, seat = m.program.rules.routines[frame[ROUTINE]], frame[ME]
    who = "" if seat == ABSENT else player_name(seat) + (" plays " if routine.played else ": ")
    parts: list[Part] = [who + routine.name]
    variables = [
        (variable, False) for variable in routine.parameters if variable.type is not Type.ZONE
    ]
    variables = variables if len(variables) == len(routine.parameters) else []
    variables += [(choice.variable, choice.is_secret) for choice in routine.choices]
    for index, (variable, is_secret) in enumerate(variables):
        is_target = routine.played and variable.type is Type.PLAYER
        joint = ", " if index else " on " if is_target else " "
        value, type = frame[FIRST_VALUE + index], variable.type
        if value == ABSENT and frame[STATUS] == CANCELLED:
            break
        words: list[Part] = [joint, describe(m, type, value)]
        if type in (Type.CARD, Type.CARDS, Type.COMBO) and value != ABSENT:
            cards = (value,) if type is Type.CARD else value if type is Type.CARDS else value[3]
            words = [
                evolve(
                    _as_announced(m, cards, seat),
                    lead=joint,
                    if_unseen=_whereabouts(m, cards, joint),
                )
            ]
        parts += [Private(tell(words, seat), 1 << seat)] if is_secret and seat != ABSENT else words
    return parts


def _as_announced(m: Machine, cards: Sequence[int], seat: int) -> Cards:
    """Which cards of their own hand a player picked is known to them alone."""
    program, told = m.program, seen(m, cards)
    if any(program.is_hand[m.where[c]] and program.owner[m.where[c]] == seat for c in cards):
        return Cards(tuple((name, who & 1 << seat) for name, who in told.cards))
    return told


def _whereabouts(m: Machine, cards: Sequence[int], joint: str) -> str:
    """What others see of a chosen card that they can't name: its place, unless it is in a hand."""
    if len(cards) != 1 or m.program.is_hand[zone := m.where[cards[0]]]:
        return ""
    position = len(m.zones[zone]) - m.zones[zone].index(cards[0])
    return f"{joint}card {position} of {zone_name(m.program, zone)}"


def cancel(m: Machine, it: int) -> None:
    target = m.frames[it]
    if target[STATUS] == PENDING:
        target[STATUS] = CANCELLED
        by = m.frames[-1]
        if m.log is not None:
            name = _routine(m, target).name
            record(m, "cancel", by[ME], f"{_whose(m, by)} cancels {_whose(m, target)}.", name=name)


def redirect(m: Machine, it: int, player: int) -> None:
    """Puts `player` in the reactor's place among the action's targets, or else in the first."""
    target, by = m.frames[it], m.frames[-1]
    routine = _routine(m, target)
    variables = [*routine.parameters, *(choice.variable for choice in routine.choices)]
    slots = [
        FIRST_VALUE + i for i, variable in enumerate(variables) if variable.type is Type.PLAYER
    ]
    if not slots:
        message = f"`{routine.name}` targets no player, so it can't be redirected."
        raise Fault(message, "React only to actions that choose a player.")
    target[next((slot for slot in slots if target[slot] == by[ME]), slots[0])] = player
    target[NEW_TARGET] = player
    target[NEW_TARGETS] = tuple(dict.fromkeys((*target[NEW_TARGETS], player)))
    if m.log is not None:
        text = f"{_whose(m, by)} redirects {_whose(m, target)} to {player_name(player)}."
        record(m, "redirect", by[ME], text, name=routine.name, target=player)


def amend(m: Machine, it: int, routines: Sequence[int], slots: Sequence[int], value: int) -> None:
    target = m.frames[it]
    if target[ROUTINE] in routines:
        target[slots[routines.index(target[ROUTINE])]] = value
        if m.log is not None:
            record(m, "amend", m.frames[-1][ME], "It is now: ", *describe_action(m, target), ".")


def fizzle(m: Machine, frame: Frame) -> None:
    frame[STATUS] = CANCELLED
    if m.log is not None:
        record(m, "fizzle", frame[ME], f"{_whose(m, frame)} has no effect.")


def open_window(m: Machine, used: tuple[tuple[int, int], ...]) -> None:
    """Lets one reaction to the top action happen. The answer is then (reaction, seat), or None.

    `used` are the earlier answers: a reaction that needs no card is made once by each player.
    """
    m.frames.append([OPEN_WINDOW, m.last_actor, ABSENT, len(m.frames) - 1, 0, used, None])


def next_reactor(m: Machine, frame: Frame) -> bool:
    count, it, used = len(m.pools), frame[IT], frame[_USED]
    table = m.program.actions
    reactions = table[m.frames[it][ROUTINE]].reactions
    while frame[_ASKED_SO_FAR] < count:
        seat = (frame[ME] + 1 + frame[_ASKED_SO_FAR]) % count
        if seat in m.active:
            unused = (
                [r for r in reactions if not _is_used_up(table[r], seat, used)]
                if used
                else reactions
            )
            moves, options = _gather(m, seat, unused, it, FREE)
            if moves:
                frame[STEP] = WINDOW_ANSWERED
                moves.append(m.program.moves[DECLINE])
                return ask(m, seat, moves, [*options, None], (REACTION_SITE,))
        frame[_ASKED_SO_FAR] += 1
    m.frames.pop()
    m.answer = None
    return False


def _is_used_up(reaction: Action, seat: int, used: tuple[tuple[int, int], ...]) -> bool:
    users = [who for number, who in used if number == reaction.routine.id]
    return (
        bool(users)
        if reaction.routine.is_once_for_each_action
        else seat in users and not reaction.sources
    )


def window_answered(m: Machine, frame: Frame) -> None:
    if m.answer is None:
        frame[_ASKED_SO_FAR] += 1
        frame[STEP] = OPEN_WINDOW
    else:
        frame[STEP] = WINDOW_CLOSED
        frame[_REACTION] = (m.answer[0], m.asked)
        start(m, m.answer, m.asked, frame[IT], FREE)


def window_closed(m: Machine, frame: Frame) -> None:
    m.answer = m.frames.pop()[_REACTION]


def _gather(
    m: Machine, seat: int, actions: Sequence[int], it: int, mode: int, given: int = ABSENT
) -> tuple[list[Move], list[Option | None]]:
    program, faces = m.program, m.faces
    moves: list[Move] = []
    options: list[Option | None] = []
    zone, held = ABSENT, None
    for number in actions:
        action, card = program.actions[number], given
        if action.sources and given == ABSENT:
            if held is None or zone != action.sources[seat]:
                zone = action.sources[seat]
                held = dict(zip(map(faces.__getitem__, m.zones[zone]), m.zones[zone], strict=True))
            card = held.get(action.face, ABSENT)
            if card == ABSENT:
                continue
        items = action.options(m, seat, card, it, mode)
        if not items:
            continue
        if action.kind == NO_CHOICE:
            moves.append(action.alone)
            options.append((number, card, None))
        elif action.is_among_unique_cards and m.where[items[0]] in program.in_plain_view[seat]:
            table = action.moves
            if len(items) > 1:
                items = sorted(
                    items, key=None if faces is program.first_faces else faces.__getitem__
                )
            for first in items:
                moves.append(table[faces[first]])
                options.append((number, card, first))
        else:
            more, firsts = labelled(m, seat, action.kind, items, action.moves)
            moves += more
            options += zip(repeat(number), repeat(card), firsts)
    return moves, options


def _routine(m: Machine, frame: Frame) -> Routine:
    routine: Routine = m.program.rules.routines[frame[ROUTINE]]
    return routine


def _whose(m: Machine, frame: Frame) -> str:
    name = _routine(m, frame).name
    return name if frame[ME] == ABSENT else f"{player_name(frame[ME])}'s {name}"
