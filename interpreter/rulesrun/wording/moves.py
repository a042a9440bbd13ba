"""Moves, and the labels that tell them apart without showing a hidden card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from rulesrun.check.labels import mark
from rulesrun.engine import options
from rulesrun.engine.machine import Machine
from rulesrun.engine.options import DECLINE, DONE, action_of, card_of, form_of, item_of, position_of
from rulesrun.engine.tables import FIRST_PLAYER
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Zone
from rulesrun.ir.types import ABSENT, Type
from rulesrun.lower.build import Build
from rulesrun.syntax import limits
from rulesrun.wording.values import item_name, tokens_on
from rulesrun.wording.words import player_name

# Within one world, an option of these forms is always the same move.
_SETTLED = (options.FACE, options.PLAYER, options.NAME, options.TRUTH, options.ALONE, options.TEXT)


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


class Labeller:
    """Makes a game's moves as they are first needed."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._by_look: dict[Hashable, Move] = {}
        self.decline = _own_word(build.rules, "Decline")
        self._done = _own_word(build.rules, "Done")

    def new_world(self) -> dict[int, Move]:
        """For `moves` to remember options in. Each dealing of the faces needs its own."""
        return {DECLINE: self.decline, DONE: self._done}

    def moves(self, m: Machine, world: dict[int, Move]) -> list[Move]:
        """One for each option of the open question."""
        if len(self._by_look) + len(world) > limits.LIST_LENGTH:
            self._by_look.clear()
            world.clear()
            world |= self.new_world()
        return [world.get(option) or self._move(m, option, world) for option in m.options]

    def _move(self, m: Machine, option: int, world: dict[int, Move]) -> Move:
        action, form = action_of(option), form_of(option)
        look = (action, form, self._look(m, option))
        move = self._by_look.get(look)
        if move is None:
            move = _choice(self._build, m, option)
            if action != ABSENT:
                routine = self._build.rules.routines[action]
                joint = " on " if routine.played and move.player is not None else " "
                label, parts = (
                    (routine.name + joint + move.label).strip(),
                    (routine.name, *move.parts),
                )
                move = move._replace(label=label, parts=parts, action=routine.name)
            self._by_look[look] = move
        if form in _SETTLED:
            world[option] = move
        return move

    @staticmethod
    def _look(m: Machine, option: int) -> Hashable:
        form, item = form_of(option), item_of(m, option)
        if form in (options.FACE, options.RULE):
            return m.faces[card_of(option) if form == options.RULE else item]
        if form == options.COMBO:
            return tuple(options.look_of_combo(m, m.combos[item]))
        return tuple(options.look_of_card(m, form, item)) if form <= options.BLIND else item


def _own_word(rules: Rules, word: str) -> Move:
    """In brackets if the game has a use for the same word."""
    names = [symbol.name for symbol in rules.symbols] + [r.name for r in rules.routines]
    return _word(f"({word})" if word in names else word)


def _word(label: str) -> Move:
    return Move(label, (label,) if label else ())


def _choice(build: Build, m: Machine, option: int) -> Move:
    rules, form, item = build.rules, form_of(option), item_of(m, option)
    match form:
        case options.FACE | options.RULE:
            name = rules.faces[m.faces[item if form == options.FACE else card_of(option)]].name
            return Move(name, (name,), cards=(name,))
        case options.HIDDEN_RULE:
            return _word("A hidden card")
        case options.PLAYER:
            seat = item % FIRST_PLAYER
            return Move(player_name(seat), (player_name(seat),), player=seat)
        case options.ZONE:
            return _pile(build, item)
        case options.NUMBER:
            return _word(str(item))
        case options.NAME:
            return _word(rules.symbols[item].name)
        case options.TRUTH:
            return _word("Yes" if item else "No")
        case options.TEXT:
            return _word(rules.texts[item].pieces[0])
        case options.ALONE:
            return _word("")
        case options.COMBO:
            table, recipe, *faces = options.look_of_combo(m, m.combos[item])
            if table == ABSENT and any(combos.is_in_cells for combos in rules.combos):
                return _word("Free")
            name = "Best" if recipe == ABSENT else rules.combos[table].table.recipes[recipe].name
            names = tuple(rules.faces[face].name for face in faces)
            listed = ", ".join(n if k == 1 else f"{n} x{k}" for n, k in Counter(names).items())
            return Move(f"{name}: {listed}", (name, *names), cards=names)
    return _card_in_place(build, m, form, item)


def words_of_pile(rules: Rules, zone: Zone) -> list[str]:
    if not zone.row:
        return [zone.name]
    key = item_name(rules, zone.row.type, zone.key)
    return [zone.row.name, key] if zone.row.type is Type.NUMBER else [key, zone.row.name]


def _pile(build: Build, number: int) -> Move:
    zone, owner = build.numbering.zones[number]
    parts = words_of_pile(build.rules, zone)
    if owner == ABSENT:
        return Move(zone.name, tuple(parts), zone=(zone.name, None))
    who = player_name(owner)
    return Move(f"{who}'s {zone.name}", (who, *parts), zone=(zone.name, owner))


def _card_in_place(build: Build, m: Machine, form: int, card: int) -> Move:
    pile = _pile(build, m.where[card])
    place, place_parts, at = pile.label, pile.parts, pile.zone
    if form == options.BLIND:
        return Move(f"a card from {place}", place_parts, zone=at)
    if form == options.POSITION:
        depth = position_of(m, card)
        return Move(f"card {depth} of {place}", (*place_parts, str(depth)), zone=at, position=depth)
    label = name = build.rules.faces[m.faces[card]].name
    marks = [mark(counter, value) for counter, value in tokens_on(build, m, card).items()]
    label += f" ({', '.join(marks)})" if marks else ""
    # In a supply with a pile for each card, the card says which pile.
    if form == options.PLACED or (len(place_parts) == 2 and place_parts[0] == name):
        return Move(label, (label,), cards=(name,), zone=at)
    return Move(f"{label} in {place}", (*place_parts, label), cards=(name,), zone=at)
