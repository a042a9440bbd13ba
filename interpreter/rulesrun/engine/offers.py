"""Which actions and reactions a player can take, and starting the one that they pick.

A reaction is an action too, on a frame above the one that it answers, so reactions nest and resolve
last in, first out.
"""

from __future__ import annotations

from rulesrun.engine import hands
from rulesrun.engine.choices import ask
from rulesrun.engine.faults import Trouble
from rulesrun.engine.flow import NEXT_REACTOR, REACTION_OVER, REACTION_SITE, REACTOR_ANSWERED
from rulesrun.engine.machine import Machine, enter, face_of, spend
from rulesrun.engine.options import (
    ALONE,
    DECLINE,
    DONE,
    ITEM,
    action_of,
    card_of,
    option,
    options_for,
    starting,
)
from rulesrun.engine.records import FREE, NO_COMBOS, PAID, Combo, Frame
from rulesrun.engine.tables import ABSENT, COMBOS, NO_CHOICE, NO_ITEMS, NUMBERS, Routine
from rulesrun.subset import Fault
from rulesrun.syntax import limits

# The card for an action whose player does not hold the one that it needs.
_LACKING = -2
_ALONE = option(ALONE, 0)
# A window's frame has these numbers: how many seats have passed, and the reaction being made.
_PASSED, _MADE = range(2)


def offer(m: Machine, site: int, seat: int, mode: int) -> bool:
    menu = m.program.sites[site].menu
    return _ask_or_take(m, site, seat, mode, menu, _gather(m, seat, menu, ABSENT, mode, ABSENT))


def offer_card(m: Machine, site: int, seat: int, mode: int, card: int) -> bool:
    """Nothing happens if the card has no effect, or its effect is not possible."""
    face, routines = face_of(m, card), m.program.routines
    own = [action for action in m.program.sites[site].menu if routines[action].face == face]
    found = _gather(m, seat, own, ABSENT, mode, card)
    m.answer = DECLINE
    return bool(found) and _ask_or_take(m, site, seat, mode, own, found)


def offer_with(m: Machine, site: int, seat: int, mode: int, first: int, combo: Combo) -> bool:
    """Offers an action whose first choice is settled: as `first`, or else as `combo`."""
    asked_at = m.program.sites[site]
    number = asked_at.menu[0]
    action = m.program.routines[number]
    card = _card_for(m, action, seat)
    m.numbers, m.combos, m.answer = NO_ITEMS, NO_COMBOS, DECLINE
    items = NO_ITEMS
    if card != _LACKING:
        items = [
            item
            for item in m.program.options[action.options](m, seat, card, ABSENT, mode)
            if (hands.are_same(m.combos[item], combo) if action.choice == COMBOS else item == first)
        ]
    if not items:
        if not asked_at.is_optional:
            raise Fault(Trouble.NO_LEGAL_MOVE, seat, site)
        return False
    # Working out how to put it may use chance, which an answer that is not asked for must not.
    chance, picks = m.chance, m.picks
    m.answer = options_for(m, seat, action.choice, items[:1])[0] + starting(number, card)
    if asked_at.is_optional:
        return ask(m, site, seat, [m.answer, DECLINE])
    m.chance, m.picks = chance, picks
    return False


def can(m: Machine, seat: int, actions: list[int]) -> bool:
    spend(m, len(actions))
    if m.depth >= limits.CAN_TESTS:
        raise Fault(Trouble.DEPENDS_ON_ITSELF)
    m.depth += 1
    is_possible, combos = False, m.combos
    for number in actions:
        action = m.program.routines[number]
        card = _card_for(m, action, seat)
        if card != _LACKING and m.program.options[action.options](m, seat, card, ABSENT, FREE):
            is_possible = True
            break
    m.depth -= 1
    m.combos = combos
    return is_possible


def start(m: Machine, seat: int, it: int, mode: int) -> None:
    """Starts the action that the answer names."""
    answer = m.answer
    number = action_of(answer)
    frame, action = enter(m, number, seat, it), m.program.routines[number]
    frame.mode = mode
    if action.sources:
        frame.card = card_of(answer)
    if action.choice != NO_CHOICE:
        frame.has_first = 1
        if action.choice == COMBOS:
            frame.combos[0] = [m.combos[answer & ITEM]]
        else:
            frame.numbers[0] = (
                m.numbers[answer & ITEM] if action.choice == NUMBERS else answer & ITEM
            )


def open_window(m: Machine, made: list[int]) -> None:
    """Lets one reaction to the top action happen. The answer then says who made which, or is
    DECLINE. `made` are the earlier answers."""
    it = len(m.frames) - 1
    m.frames.append(Frame(NEXT_REACTOR, ABSENT, m.last_actor, it, [0, DECLINE], [made], []))


def next_reactor(m: Machine, window: Frame) -> bool:
    program, made = m.program, window.lists[0]
    reactions = program.routines[m.frames[window.it].routine].reactions
    while window.numbers[_PASSED] < program.seats:
        seat = (window.me + 1 + window.numbers[_PASSED]) % program.seats
        if seat in m.active:
            unused = reactions
            if made:
                unused = [one for one in reactions if not _is_used_up(m, one, seat, made)]
            found = _gather(m, seat, unused, window.it, FREE, ABSENT)
            if found:
                window.step = REACTOR_ANSWERED
                found.append(DECLINE)
                return ask(m, REACTION_SITE, seat, found)
        window.numbers[_PASSED] += 1
    m.frames.pop()
    m.answer = DECLINE
    return False


def reactor_answered(m: Machine, window: Frame) -> bool:
    if m.answer == DECLINE:
        window.numbers[_PASSED] += 1
        window.step = NEXT_REACTOR
    else:
        window.step = REACTION_OVER
        window.numbers[_MADE] = action_of(m.answer) * m.program.seats + m.asked
        start(m, m.asked, window.it, FREE)
    return False


def reaction_over(m: Machine, window: Frame) -> bool:
    m.answer = window.numbers[_MADE]
    m.frames.pop()
    return False


def _is_used_up(m: Machine, number: int, seat: int, made: list[int]) -> bool:
    reaction, seats = m.program.routines[number], m.program.seats
    if reaction.is_once_for_each_action:
        return any(answer // seats == number for answer in made)
    return reaction.is_once_for_each_player and number * seats + seat in made


def _ask_or_take(
    m: Machine, site: int, seat: int, mode: int, menu: list[int], found: list[int]
) -> bool:
    asked_at = m.program.sites[site]
    if asked_at.is_optional:
        if not found:
            m.answer = DECLINE
            return False
        found.append(DONE if asked_at.is_one_of_many else DECLINE)
    elif not found:
        raise Fault(Trouble.NO_LEGAL_MOVE, seat, site)
    elif len(menu) == 1 and mode != PAID and m.program.routines[menu[0]].choice == NO_CHOICE:
        m.answer = found[0]
        return False
    return ask(m, site, seat, found)


def _card_for(m: Machine, action: Routine, seat: int) -> int:
    """ABSENT if the action needs no card."""
    if not action.sources:
        return ABSENT
    for card in m.zones[action.sources[seat]]:
        if m.faces[card] == action.face:
            return card
    return _LACKING


def _gather(m: Machine, seat: int, menu: list[int], it: int, mode: int, given: int) -> list[int]:
    """The options that start these actions. Each is played with `given`, if that is a card."""
    program, faces = m.program, m.faces
    m.numbers, m.combos = NO_ITEMS, NO_COMBOS
    found: list[int] = []
    for number in menu:
        action, card = program.routines[number], given
        if action.sources and given == ABSENT:
            face = action.face
            for held in m.zones[action.sources[seat]]:
                if faces[held] == face:
                    card = held
            if card == ABSENT:
                continue
        items = program.options[action.options](m, seat, card, it, mode)
        if items:
            starts = action.starts if card == ABSENT else starting(number, card)
            if action.choice == NO_CHOICE:
                found.append(starts + _ALONE)
            else:
                for offered in options_for(m, seat, action.choice, items):
                    found.append(starts + offered)
    return found
