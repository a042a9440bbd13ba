"""Asking a player. Each question returns True if the game must wait, and otherwise sets the answer.

The answer None means that the player declined, or had nothing to choose from.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.check.typed import Type
from rulesrun.runtime.events import EVERYONE, describe, player_name, record
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.machine import DECIDING, Machine
from rulesrun.runtime.moves import DECLINE, DONE, Key, Move, labelled, word
from rulesrun.runtime.program import CARDS_OF_ONE_ZONE, PLAYERS
from rulesrun.runtime.values import note_combo


def ask(
    m: Machine, seat: int, moves: list[Move], options: list[Any], question: tuple[Any, ...]
) -> bool:
    """`question` is the site, then for a `choose`: where cards go, those chosen, least, most."""
    m.pause = DECIDING
    m.asked = seat
    m.moves = moves
    m.options = options
    m.question = question
    return True


def ask_keyed(m: Machine, seat: int, options: dict[Key, Any], question: tuple[Any, ...]) -> bool:
    table = m.program.moves
    return ask(m, seat, [table[key] for key in options], list(options.values()), question)


def choose(m: Machine, site: int, seat: int, kind: int, items: Sequence[Any], into: int) -> bool:
    is_optional = m.program.sites[site].is_optional
    if not items:
        if not is_optional:
            raise _too_few(seat, 1, 0)
        m.answer = None
        return False
    moves, options = labelled(m, seat, kind, items, m.program.moves)
    if is_optional:
        moves.append(m.program.moves[DECLINE])
        options.append(None)
    elif len(options) == 1 and _is_in_plain_view(m, kind, items):
        m.answer = options[0]
        return False
    return ask(m, seat, moves, options, (site, into, (), 1, 1))


def choose_more(
    m: Machine,
    site: int,
    seat: int,
    kind: int,
    items: Sequence[Any],
    into: int,
    chosen: tuple[Any, ...],
    least: int,
    most: int,
) -> bool:
    """The answer is the next items to add to `chosen`: none when the choice is complete."""
    left = [*items]
    m.fuel -= len(left) * (1 + len(chosen) // 8)
    for item in chosen:
        if item in left:
            left.remove(item)
    may_decline = m.program.sites[site].is_optional and not chosen
    needed = least - len(chosen)
    if len(left) < needed or (may_decline and not left):
        if not may_decline:
            raise _too_few(seat, least, len(items))
        m.answer = None
        return False
    if len(chosen) >= most or not left:
        m.answer = ()
        return False
    if (
        len(left) == needed
        and not may_decline
        and (needed == 1 or not m.program.sites[site].is_ordering)
    ):
        m.answer = tuple(sorted(left, key=lambda card: _sorting_key(m, kind, card)))
        return False
    moves, found = labelled(m, seat, kind, left, m.program.moves)
    options: list[Any] = [*zip(found)]
    if may_decline or needed <= 0:
        moves.append(m.program.moves[DECLINE if may_decline else DONE])
        options.append(None if may_decline else ())
    return ask(m, seat, moves, options, (site, into, chosen, least, most))


def confirm(m: Machine, site: int, seat: int, text: int) -> bool:
    wording = m.program.rules.texts[text].pieces[0]
    return ask_keyed(m, seat, {word(wording): True, DECLINE: None}, (site,))


def tell_choice(m: Machine, seat: int, type: int, value: Any, is_secret: bool) -> None:
    if list(Type)[type] is Type.COMBO:
        note_combo(m, value[2], value[4], value[3])
    choice = describe(m, list(Type)[type], value)
    audience = 1 << seat if is_secret else EVERYONE
    record(m, "choice", seat, f"{player_name(seat)} chooses ", choice, ".", audience=audience)


def _sorting_key(m: Machine, kind: int, item: int) -> int:
    """Cards taken unasked from a hand must not keep its order."""
    return m.faces[item] if kind <= CARDS_OF_ONE_ZONE and m.program.is_hand[m.where[item]] else 0


def _is_in_plain_view(m: Machine, kind: int, items: Sequence[Any]) -> bool:
    """Skipping any other question could tell the table that there was only one answer."""
    if kind > CARDS_OF_ONE_ZONE:
        return kind == PLAYERS
    return all(m.program.zone_of[m.where[card]].sight == "face up" for card in items)


def _too_few(seat: int, needed: int, found: int) -> Fault:
    there = f"there {'is' if found == 1 else 'are'} only {found}" if found else "there is nothing"
    return Fault(
        f"{player_name(seat)} has no legal move: this needs {needed}, but {there} to choose.",
        "Write `may choose` or `choose up to`, or check first with `if`.",
    )
