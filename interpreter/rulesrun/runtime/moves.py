"""Moves, and the labels that tell them apart without showing a hidden card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rulesrun.check.labels import mark
from rulesrun.check.typed import ABSENT
from rulesrun.runtime import values
from rulesrun.runtime.events import plain_value, player_name
from rulesrun.runtime.knowledge import known_to
from rulesrun.runtime.machine import Machine
from rulesrun.runtime.program import (
    CARDS_OF_ONE_ZONE,
    COMBOS,
    NAMES,
    NUMBERS,
    PLAYERS,
    TRUTHS,
    Program,
)
from rulesrun.syntax import limits


class Move(NamedTuple):
    """One answer to a decision. `str(move)` is its label."""

    label: str
    # The words of the label, as a test writes them: the action, then what is chosen.
    parts: tuple[str, ...]
    action: str | None = None
    # What is chosen, for a front end that lets people point at it.
    cards: tuple[str, ...] = ()
    player: int | None = None
    zone: tuple[str, int | None] | None = None
    position: int | None = None

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"Move({self.label!r})"


# A key says all that a label shows. A plain number is a face; a tuple starts with one of these.
Key = Any
_PLAYER, _NUMBER, _NAME, _COMBO, _PLACED, _POSITION, _BLIND, _WORD = range(8)
ALONE: Key = (_WORD, "")
DONE: Key = (_WORD, "Done")
DECLINE: Key = (_WORD, "Decline")
_TAG_OF_KIND = {PLAYERS: _PLAYER, NUMBERS: _NUMBER, NAMES: _NAME}


def decline(program: Program) -> Move:
    move: Move = program.moves[DECLINE]
    return move


def word(text: str) -> Key:
    return _WORD, text


def labelled(
    m: Machine, seat: int, kind: int, items: Sequence[Any], table: dict[Key, Move]
) -> tuple[list[Move], list[Any]]:
    """A move for each option that the seat can tell apart, in a fixed order, and its item."""
    faces, program = m.faces, m.program
    options: dict[Key, Any]
    if kind <= CARDS_OF_ONE_ZONE:
        where = m.where
        is_one_zone = kind == CARDS_OF_ONE_ZONE or len({where[card] for card in items}) == 1
        if is_one_zone and where[items[0]] in program.in_plain_view[seat]:
            cards = sorted(items, key=None if faces is program.first_faces else faces.__getitem__)
            if program.has_twins:
                cards = list({faces[card]: card for card in cards}.values())
            by_face = program.face_moves if table is program.moves else table
            return [by_face[faces[card]] for card in cards], cards
        options = _keyed_by_place(m, seat, items, names_zones=not is_one_zone)
    elif kind == COMBOS:
        options = {(_COMBO, c[2], c[4], tuple(sorted(faces[k] for k in c[3]))): c for c in items}
    elif kind == TRUTHS:
        options = {word("Yes" if item else "No"): item for item in items}
    else:
        options = {(_TAG_OF_KIND[kind], item): item for item in items}
    return [table[key] for key in options], list(options.values())


def _keyed_by_place(
    m: Machine, seat: int, cards: Sequence[int], names_zones: bool
) -> dict[Key, int]:
    program, known = m.program, known_to(m, seat)
    options: dict[Key, int] = {}
    blind: dict[int, list[int]] = {}
    partly_unseen = {m.where[card] for card in cards if not known >> card & 1}
    for card in cards:
        zone = m.where[card]
        if program.is_hand[zone] and zone in partly_unseen:
            blind.setdefault(zone, []).append(card)
        elif known >> card & 1:
            tokens = tuple(m.values[counter.base + card] for counter in program.card_counters)
            options[_PLACED, zone, m.faces[card], names_zones, tokens] = card
        else:
            options[_POSITION, zone, len(m.zones[zone]) - m.zones[zone].index(card)] = card
    for zone, held in blind.items():
        options[_BLIND, zone] = values.random_item(m, held, ABSENT)
    return dict(sorted(options.items()))


class MoveTable(dict[Key, Move]):
    """The moves that start one action (ABSENT: plain choices), made when first needed."""

    def __init__(self, program: Program, action: int) -> None:
        self._program = program
        self._action = None if action == ABSENT else program.rules.routines[action]

    def __missing__(self, key: Key) -> Move:
        if len(self) > limits.LIST_LENGTH:
            self.clear()
        move = _choice(self._program, key)
        if action := self._action:
            joint = " on " if action.played and move.player is not None else " "
            label = (action.name + joint + move.label).strip()
            move = move._replace(label=label, parts=(action.name, *move.parts), action=action.name)
        self[key] = move
        return move


def _choice(program: Program, key: Key) -> Move:
    rules = program.rules
    if isinstance(key, int):
        name = rules.faces[key].name
        return Move(name, (name,), cards=(name,))
    tag, value, *rest = key
    if tag == _WORD:
        is_taken = value in [s.name for s in rules.symbols] + [r.name for r in rules.routines]
        label = f"({value})" if is_taken and key in (DONE, DECLINE) else value
        return Move(label, (label,) if label else ())
    if tag == _PLAYER:
        return Move(player_name(value), (player_name(value),), player=value)
    if tag in (_NUMBER, _NAME):
        label = str(value) if tag == _NUMBER else rules.symbols[value].name
        return Move(label, (label,))
    if tag == _COMBO:
        recipe, faces = rest
        name = "Best" if recipe == ABSENT else rules.combos[value].table.recipes[recipe].name
        names = tuple(rules.faces[face].name for face in faces)
        listed = ", ".join(n if k == 1 else f"{n} x{k}" for n, k in Counter(names).items())
        return Move(f"{name}: {listed}", (name, *names), cards=names)
    return _card_in_place(program, tag, value, rest)


def _card_in_place(program: Program, tag: int, zone: int, rest: list[Any]) -> Move:
    owner, zone_name = program.owner[zone], program.zone_of[zone].name
    place = zone_name if owner == ABSENT else f"{player_name(owner)}'s {zone_name}"
    place_parts = (zone_name,) if owner == ABSENT else (player_name(owner), zone_name)
    at = (zone_name, None if owner == ABSENT else owner)
    if tag == _BLIND:
        return Move(f"a card from {place}", place_parts, zone=at)
    if tag == _POSITION:
        return Move(
            f"card {rest[0]} of {place}", (*place_parts, str(rest[0])), zone=at, position=rest[0]
        )
    face, names_zones, tokens = rest
    label = name = program.rules.faces[face].name
    marks = [
        mark(counter.name, plain_value(program, counter.type, token))
        for counter, token in zip(program.card_counters, tokens, strict=True)
        if token != counter.initial
    ]
    label += f" ({', '.join(marks)})" if marks else ""
    parts = (*place_parts, label) if names_zones else (label,)
    return Move(f"{label} in {place}" if names_zones else label, parts, cards=(name,), zone=at)
