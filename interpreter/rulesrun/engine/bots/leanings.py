"""A strategy's lines, each of which narrows the moves that its bot may pick from."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.machine import Machine, begin_peeking
from rulesrun.engine.options import (
    NAME,
    NUMBER,
    PLAYER,
    POSITION,
    action_of,
    card_of,
    form_of,
    item_of,
    key_of,
    place_of_key,
)
from rulesrun.engine.tables import ABSENT, CARDS, NAMES, NO_CHOICE, NUMBERS, PLAYERS
from rulesrun.subset import Fault

# The group of all the moves that are rated by the card that they are played with.
_PLAYED = -2


@define(eq=False)
class Leaning:
    """See ir/strategies.py. Routines and tests are given by number."""

    sign: int
    actions: list[int]
    is_about_declining: bool
    rating: int
    # What `rating` takes: CARDS, PLAYERS, NUMBERS or NAMES.
    rates: int
    is_preference: bool
    during: list[int]
    condition: int


@define(eq=False)
class _Move:
    place: int
    option: int
    # It is compared only with moves of the same group.
    group: int = ABSENT
    rating: int = 0
    is_rated: bool = False


def narrowed(
    real: Machine, world: Machine, places: list[int], leanings: list[Leaning]
) -> list[int]:
    """Never to none. Values are read in an imagined `world`, so they can't use a hidden card."""
    moves: list[_Move] = []
    for place in places:
        there = place_of_key(world, key_of(real, real.options[place]))
        if there == ABSENT:
            return places
        moves.append(_Move(place, world.options[there]))
    for leaning in leanings:
        try:
            if leaning.condition == ABSENT or _test(world, leaning.condition, ABSENT):
                moves = _kept(world, moves, leaning)
        except Fault:
            # A line that makes no sense at this point of the game does not apply.
            continue
    return [move.place for move in moves]


def _kept(m: Machine, moves: list[_Move], leaning: Leaning) -> list[_Move]:
    is_on = not leaning.during or any(frame.routine in leaning.during for frame in m.frames)
    for move in moves:
        move.group, move.rating, move.is_rated = ABSENT, 0, not leaning.is_preference
        action = action_of(move.option) if move.option >= 0 else ABSENT
        if is_on or action in leaning.during:
            _rate(m, move, action, leaning)
    return [
        move
        for move in moves
        if not move.is_rated
        or not any(o.is_rated and o.group == move.group and o.rating > move.rating for o in moves)
    ]


def _rate(m: Machine, move: _Move, action: int, leaning: Leaning) -> None:
    option, group = move.option, action
    if leaning.rating == ABSENT:
        is_meant = leaning.is_about_declining if option < 0 else action in leaning.actions
        move.rating = leaning.sign * is_meant
        return
    if option < 0:
        return
    is_played = action != ABSENT and card_of(option) != ABSENT and action not in leaning.during
    if leaning.rates == CARDS and is_played:
        item, group = card_of(option), _PLAYED
    elif _kind_of(option) == leaning.rates:
        item = item_of(m, option)
    else:
        return
    move.rating, move.is_rated = leaning.sign * _test(m, leaning.rating, item), True
    move.group = group if leaning.is_preference else ABSENT


def _kind_of(option: int) -> int:
    """A card that is picked unseen can't be rated."""
    form = form_of(option)
    if form < POSITION:
        return CARDS
    if form == PLAYER:
        return PLAYERS
    return NUMBERS if form == NUMBER else NAMES if form == NAME else NO_CHOICE


def _test(m: Machine, test: int, item: int) -> int:
    begin_peeking(m)
    return m.program.tests[test](m, m.asked, item)
