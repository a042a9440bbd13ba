"""What there is to notice in one game, and what has been learnt of it."""

from __future__ import annotations

from collections.abc import Callable

from attrs import define, field

from rulesrun.engine import hands
from rulesrun.engine.machine import Machine, begin_peeking
from rulesrun.engine.records import Combo
from rulesrun.subset import Fault

# Who could work a measure out: anybody, the seat that it is about, or nobody.
PUBLIC, PRIVATE, HIDDEN = range(3)
# What a counter holds.
AMOUNT, LABEL, SEAT = range(3)


@define(eq=False)
class Measure:
    """One of the game's definitions, given `me` and a card or seat. It has one of the functions."""

    secrecy: int
    number: Callable[[Machine, int, int], int] | None
    combo: Callable[[Machine, int, int], Combo] | None


@define(eq=False)
class Dial:
    """A counter, by its first slot."""

    slot: int
    holds: int


@define(eq=False)
class Senses:
    """To compiled code it is a constant, and if it is not awake no `expert` is compiled."""

    is_awake: bool = False
    of_cards: list[Measure] = field(factory=list)
    of_seats: list[Measure] = field(factory=list)
    of_piles: list[Callable[[Machine, int, list[int]], int]] = field(factory=list)
    # For hunches.py.
    card_tests: list[Measure] = field(factory=list)
    table_dials: list[Dial] = field(factory=list)
    seat_dials: list[Dial] = field(factory=list)
    card_dials: list[Dial] = field(factory=list)
    # By face: a number for each name in its row, and its numbers, from -1 to 1.
    labels: list[list[int]] = field(factory=list)
    amounts: list[list[float]] = field(factory=list)
    # By face, the numbers in its row as they are written.
    numbers: list[list[int]] = field(factory=list)
    # By two faces, a number shared by all pairs that are related alike. Empty in a very large game.
    likeness: list[list[int]] = field(factory=list)
    # By zone, a number that is the same for each seat's zone of one name.
    zone_kinds: list[int] = field(factory=list)
    # The more of each, the better for a seat.
    advice: list[Measure] = field(factory=list)


@define(eq=False)
class Lessons:
    senses: Senses
    # The weights of the features of a move, and of those of a position.
    moves: list[float]
    positions: list[float]
    # How much one move typically changes a seat's prospects.
    stake: float = 1.0


def measured(m: Machine, measure: Measure, me: int, subject: int) -> int:
    """A definition may make no sense at this point of the game, and then it is 0."""
    begin_peeking(m)
    try:
        if measure.number is not None:
            return measure.number(m, me, subject)
        if measure.combo is not None:
            return measure.combo(m, me, subject).worth
    except Fault:
        pass
    return 0


def pile_measures(m: Machine, senses: Senses) -> int:
    return len(senses.of_piles) or len(m.program.combos)


def pile_measured(m: Machine, senses: Senses, which: int, me: int, cards: list[int]) -> int:
    """By the game's definitions about a pile or, if it has none, by its tables of combos."""
    begin_peeking(m)
    try:
        if senses.of_piles:
            return senses.of_piles[which](m, me, cards)
        if m.program.combos:
            return hands.best(m, which, cards).worth
    except Fault:
        pass
    return 0
