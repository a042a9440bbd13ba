"""Deals a pool's faces so that each card fits what a seat has glimpsed of it."""

from __future__ import annotations

from rulesrun.engine import chance, glimpses
from rulesrun.engine.machine import Machine
from rulesrun.engine.tables import ABSENT
from rulesrun.subset import Unsigned

_FAIR_TRIES = 30


def allowed_faces(m: Machine, seat: int) -> list[list[bool]]:
    """By card and then by face. A card of which the seat was told nothing has an empty list."""
    anything: list[bool] = []
    allowed = [anything] * len(m.where)
    for glimpse in m.glimpses:
        card = glimpse.card
        if not m.known[card] >> seat & 1 and not allowed[card]:
            queries = glimpses.of_card(m, 1 << seat, card)
            if queries:
                faces = len(m.program.name_of)
                allowed[card] = [glimpses.fits(m, queries, card, face) for face in range(faces)]
    return allowed


def may_be(allowed: list[list[bool]], card: int, face: int) -> bool:
    return not allowed or not allowed[card] or allowed[card][face]


def fitted(
    pool: list[int], shuffled: list[int], allowed: list[list[bool]], state: Unsigned
) -> list[int]:
    """The same faces, one for each card of the pool. The real world shows that there is a way."""
    narrowed = [card for card in pool if allowed[card]]
    choices = [[n for n, face in enumerate(shuffled) if allowed[card][face]] for card in narrowed]
    taker = _matching(choices, len(pool), state)
    spare = [face for n, face in enumerate(shuffled) if taker[n] == ABSENT]
    return [
        shuffled[taker.index(narrowed.index(card))] if allowed[card] else spare.pop()
        for card in pool
    ]


def _matching(choices: list[list[int]], size: int, state: Unsigned) -> list[int]:
    """Gives each list one of its places, and returns by place which list took it. Picks that happen
    not to clash make all ways equally likely. Failing that, a pick pushes earlier ones aside."""
    taker = [ABSENT] * size
    for attempt in range(_FAIR_TRIES + 1):
        taker, is_done = [ABSENT] * size, True
        for index, places in enumerate(choices):
            state = chance.advanced(state)
            place = places[chance.below(state, len(places))]
            if taker[place] == ABSENT:
                taker[place] = index
            elif attempt == _FAIR_TRIES:
                _push(choices, taker, index, [False] * size)
            else:
                is_done = False
                break
        if is_done:
            break
    return taker


def _push(choices: list[list[int]], taker: list[int], index: int, is_tried: list[bool]) -> bool:
    for place in choices[index]:
        if taker[place] == ABSENT:
            taker[place] = index
            return True
    for place in choices[index]:
        if not is_tried[place]:
            is_tried[place] = True
            if _push(choices, taker, taker[place], is_tried):
                taker[place] = index
                return True
    return False
