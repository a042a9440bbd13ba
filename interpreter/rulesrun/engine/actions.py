"""What befalls an action once it is chosen: it is announced, and may be cancelled or changed."""

from __future__ import annotations

from rulesrun.engine import hands, targets
from rulesrun.engine.events import record, show_card, show_cards, show_combos, show_items
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine
from rulesrun.engine.options import position_of
from rulesrun.engine.records import CANCELLED, PENDING, Frame, Kind, Shown
from rulesrun.engine.tables import (
    ABSENT,
    FIRST_PLAYER,
    MANY,
    MANY_CARDS,
    MANY_TARGETS,
    NO_ITEMS,
    ONE,
    ONE_CARD,
    ONE_COMBO,
    ONE_TARGET,
    Given,
)
from rulesrun.subset import Fault


def announce(m: Machine, frame: Frame) -> None:
    for given in m.program.routines[frame.routine].given:
        if given.shape == ONE_COMBO and given.is_choice and frame.status != CANCELLED:
            hands.note_chosen(m, frame.combos[given.slot][0])
    numbers = [frame.routine, frame.status, ABSENT, ABSENT]
    if frame.it != ABSENT:
        numbers[2], numbers[3] = m.frames[frame.it].routine, m.frames[frame.it].me
    record(m, Kind.ACTION, frame.me, numbers, [show_card(m, frame.card), *show_given(m, frame)])


def show_given(m: Machine, frame: Frame) -> list[Shown]:
    """The action's values and choices, as far as they were made."""
    given = m.program.routines[frame.routine].given
    made = given if frame.lapsed_at == ABSENT else given[: frame.lapsed_at]
    return [_show(m, frame, value) for value in made]


def cancel(m: Machine, it: int) -> None:
    target, by = m.frames[it], m.frames[-1]
    if target.status == PENDING:
        target.status = CANCELLED
        record(m, Kind.CANCEL, by.me, [by.routine, target.routine, target.me])


def redirect(m: Machine, it: int, new: int) -> None:
    """Puts `new`, a card or a player, in the place of the reactor or a card of theirs among the
    action's targets, or else in the first place that can take it."""
    action, by, is_card = m.frames[it], m.frames[-1], new < FIRST_PLAYER
    places = [
        given
        for given in m.program.routines[action.routine].given
        if (given.takes_card if is_card else given.takes_player)
    ]
    if not places:
        raise Fault(Trouble.NO_TARGET_TO_REDIRECT, action.routine, is_card)
    own = [given for given in places if targets.belongs_to(m, _target_in(action, given), by.me)]
    place = (own + [given for given in places if given.shape == ONE_TARGET] + places)[0]
    player = ABSENT if is_card else new - FIRST_PLAYER
    action.numbers[place.slot] = player if place.shape == ONE else new
    if not is_card:
        action.new_target = player
        if player not in action.new_targets:
            action.new_targets = [*action.new_targets, player]
    numbers = [by.routine, action.routine, action.me, player]
    record(m, Kind.REDIRECT, by.me, numbers, [_targets_as_announced(m, [new], by.me)])


def _target_in(action: Frame, given: Given) -> int:
    value = action.numbers[given.slot]
    return targets.of_player(value) if given.shape == ONE else value


def amend(m: Machine, it: int, routines: list[int], slots: list[int], value: int) -> None:
    """Changes a number of the action, which each of `routines` keeps in its own slot."""
    target = m.frames[it]
    if target.routine in routines:
        target.numbers[slots[routines.index(target.routine)]] = value
        if m.is_recording:
            numbers = [target.routine, target.status, target.me]
            record(m, Kind.AMEND, m.frames[-1].me, numbers, show_given(m, target))


def fizzle(m: Machine, frame: Frame) -> None:
    frame.status = CANCELLED
    record(m, Kind.FIZZLE, frame.me, [frame.routine])


def _show(m: Machine, frame: Frame, given: Given) -> Shown:
    if given.shape == ONE:
        return show_items([frame.numbers[given.slot]])
    if given.shape == MANY:
        return show_items(frame.lists[given.slot])
    if given.shape == ONE_CARD:
        card = frame.numbers[given.slot]
        return _as_announced(m, NO_ITEMS if card == ABSENT else [card], frame.me)
    if given.shape == MANY_CARDS:
        return _as_announced(m, frame.lists[given.slot], frame.me)
    if given.shape == ONE_TARGET:
        return _targets_as_announced(m, [frame.numbers[given.slot]], frame.me)
    if given.shape == MANY_TARGETS:
        return _targets_as_announced(m, frame.lists[given.slot], frame.me)
    if given.shape == ONE_COMBO:
        chosen = frame.combos[given.slot]
        return _as_announced(m, chosen[0].cards if chosen else NO_ITEMS, frame.me)
    return show_combos(m, frame.combos[given.slot])


def _targets_as_announced(m: Machine, chosen: list[int], seat: int) -> Shown:
    return targets.with_players(_as_announced(m, targets.cards_among(chosen), seat), chosen)


def _as_announced(m: Machine, cards: list[int], seat: int) -> Shown:
    """Which cards of their own hand a player picked is known to them alone. Of another card that
    they can't name, the others see the place."""
    shown, zones = show_cards(m, cards), m.program.zones
    if any(zones[m.where[c]].is_hand and zones[m.where[c]].owner == seat for c in cards):
        shown.knowers = [who & 1 << seat for who in shown.knowers]
    if len(cards) == 1 and not zones[m.where[cards[0]]].is_hand:
        shown.zone, shown.position = m.where[cards[0]], position_of(m, cards[0])
    return shown
