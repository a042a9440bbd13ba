"""Keeps the record of a game, with who knew each card at the time. wording/ makes the sentences."""

from __future__ import annotations

from rulesrun.engine.machine import Machine, all_seats
from rulesrun.engine.records import EVERYONE, NO_COMBOS, Combo, Event, Kind, Shown
from rulesrun.engine.tables import ABSENT, NO_ITEMS, ONLOOKERS
from rulesrun.syntax import limits

NOTHING_SHOWN: list[Shown] = []
NOBODY = 0
# As against each card or item that it names.
_SIZE_OF_AN_EVENT = 10


def record(
    m: Machine,
    kind: int,
    player: int,
    numbers: list[int] = NO_ITEMS,
    shown: list[Shown] = NOTHING_SHOWN,
    audience: int = EVERYONE,
) -> None:
    """Where the details take work, the caller first checks that the game is being recorded."""
    if m.is_recording:
        m.log.append(Event(kind, m.line, player, audience, numbers, shown))
        m.recorded += _SIZE_OF_AN_EVENT
        for value in shown:
            m.recorded += len(value.items) + _SIZE_OF_AN_EVENT * len(value.combos)
        if m.recorded > limits.EVENTS * _SIZE_OF_AN_EVENT:
            # The game goes on, since watching it must change nothing.
            m.log.append(Event(Kind.TOO_LONG, m.line, ABSENT, EVERYONE, NO_ITEMS, NOTHING_SHOWN))
            m.is_recording = False


def seat_set(seats: list[int]) -> int:
    found = 0
    for seat in seats:
        found |= 1 << seat
    return found


def audience_of(m: Machine, seats: list[int]) -> int:
    found = seat_set(seats)
    return EVERYONE if found == all_seats(m.program) else found


def show_items(items: list[int]) -> Shown:
    return Shown(items, NO_ITEMS, NO_COMBOS)


def show_cards(m: Machine, cards: list[int]) -> Shown:
    knowers = [EVERYONE if m.known[card] & ONLOOKERS else m.known[card] for card in cards]
    return Shown([m.faces[card] for card in cards], knowers, NO_COMBOS)


def show_card(m: Machine, card: int) -> Shown:
    return show_cards(m, NO_ITEMS if card == ABSENT else [card])


def show_combos(m: Machine, combos: list[Combo]) -> Shown:
    by_face = [
        Combo(c.worth, c.tie, c.table, c.recipe, [m.faces[card] for card in c.cards])
        for c in combos
    ]
    knowers = show_cards(m, combos[0].cards).knowers if len(combos) == 1 else NO_ITEMS
    return Shown(NO_ITEMS, knowers, by_face)


def say(m: Machine, text: int, seats: list[int], shown: list[Shown]) -> None:
    record(m, Kind.SAY, ABSENT, [text], shown, audience_of(m, seats))


def tell_choice(m: Machine, type: int, seat: int, shown: Shown, is_secret: int) -> None:
    record(m, Kind.CHOICE, seat, [type], [shown], 1 << seat if is_secret else EVERYONE)


def tell_phase(m: Machine, routine: int, me: int) -> None:
    """A phase run for one player is a step of theirs, and gets no heading."""
    if me == ABSENT:
        record(m, Kind.PHASE, ABSENT, [routine])


def note_trigger(m: Machine, routine: int, me: int) -> None:
    record(m, Kind.TRIGGER, me, [routine], NOTHING_SHOWN, NOBODY)
