"""The names of the items that the engine numbers."""

from __future__ import annotations

from collections import Counter

from rulesrun.api.game import Game
from rulesrun.engine.lab.items import PACK, PILE, PLAIN, Catalogue
from rulesrun.ir.effects import PassRound
from rulesrun.ir.reading import card_moves, statements_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Zone
from rulesrun.ir.types import ABSENT
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import walk

# A thing that can go with winning: its kind, its name, and for a "place", the card's zone.
Item = tuple[str, str, str]
_ITEM_OF_ROUTINE = {"action": "action", "reaction": "reaction", "event": "event", "trigger": "rule"}


class Items:
    def __init__(self, game: Game) -> None:
        rules = self._rules = game.rules
        cards: list[Item] = [("card", face.name, "") for face in rules.faces]
        recipes: list[list[Item]] = [
            [("combo", r.name, c.name if len(rules.combos) > 1 else "") for r in c.table.recipes]
            for c in rules.combos
        ]
        combos = [combo for table in recipes for combo in table]
        routines = _routine_items(game)
        self._named = [*cards, *dict.fromkeys([*combos, *filter(None, routines)])]
        self.numbers = numbers = {item: number for number, item in enumerate(self._named)}
        # Places come last: each face for the first zone, then for the next.
        firsts = {zone: len(self._named) + n * len(cards) for n, zone in enumerate(rules.zones)}
        roles = _roles(rules)
        self.catalogue = Catalogue(
            len(self._named) + len(rules.zones) * len(cards),
            [numbers[item] if item else ABSENT for item in routines],
            [[numbers[item] for item in table] for table in recipes],
            [firsts[zone] for zone, _ in game.build.numbering.zones],
            [roles.get(zone, PLAIN) for zone, _ in game.build.numbering.zones],
        )
        in_use = [card for card, face in zip(cards, rules.faces, strict=True) if face.most]
        kept = (
            i
            for i, r in zip(routines, rules.routines, strict=True)
            if i and not rules.is_removed(r)
        )
        # Everything that could come up, so that a report can say what never did.
        scoring = (combo for table in rules.scoring_tables for combo in recipes[table.id])
        self.declared: list[Item] = list(dict.fromkeys([*in_use, *scoring, *kept]))

    def named(self, number: int) -> Item:
        if number < len(self._named):
            return self._named[number]
        zone, face = divmod(number - len(self._named), len(self._rules.faces))
        return "place", self._rules.faces[face].name, self._rules.zones[zone].name


def items_of(game: Game) -> Items:
    """Worked out once for each loaded game."""
    known: Items | None = vars(game).get("_items")
    if known is None:
        known = vars(game)["_items"] = Items(game)
    return known


def _routine_items(game: Game) -> list[Item | None]:
    """A trigger is named with its `if` and, where two still read alike, with its line."""
    routines, lines = game.rules.routines, walk(tuple(game.merged.declarations.values()))
    tests = {n.span: n.test for n in lines if isinstance(n, nodes.Response) and n.test}
    names = [
        r.name + (f" if {tests[r.span].span.text}" if r.span in tests else "") for r in routines
    ]
    uses = Counter(names)
    return [
        (kind, f"{name} (line {r.span.line})" if kind == "rule" and uses[name] > 1 else name, "")
        if (kind := _ITEM_OF_ROUTINE.get(r.kind))
        else None
        for r, name in zip(routines, names, strict=True)
    ]


def _roles(rules: Rules) -> dict[Zone, int]:
    passed = {line.first_zone for line in statements_of(rules) if isinstance(line, PassRound)}
    moves = [move for move in card_moves(rules) if move.is_from_top and len(move.sources) == 1]
    drawn = {zone for move in moves for zone in move.sources}
    own = [zone for zone in rules.zones if zone.is_personal]
    piles = {zone: PILE for zone in own if zone.sight == "hidden" and zone in drawn}
    return piles | {zone: PACK for zone in own if zone.base in passed}
