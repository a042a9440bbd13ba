"""The names of the items that the engine numbers."""

from __future__ import annotations

from rulesrun.api.game import Game
from rulesrun.engine.lab.items import Catalogue
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ABSENT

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
        routines = [_item_of(routine) for routine in rules.routines]
        self._named = [*cards, *dict.fromkeys([*combos, *filter(None, routines)])]
        numbers = {item: number for number, item in enumerate(self._named)}
        # Places come last: each face for the first zone, then for the next.
        firsts = {zone: len(self._named) + n * len(cards) for n, zone in enumerate(rules.zones)}
        self.catalogue = Catalogue(
            len(self._named) + len(rules.zones) * len(cards),
            [numbers[item] if item else ABSENT for item in routines],
            [[numbers[item] for item in table] for table in recipes],
            [firsts[zone] for zone, _ in game.build.numbering.zones],
        )
        in_use = [card for card, face in zip(cards, rules.faces, strict=True) if face.count]
        kept = filter(None, (_item_of(r) for r in rules.routines if not rules.is_removed(r)))
        # Everything that could come up, so that a report can say what never did.
        self.declared: list[Item] = list(dict.fromkeys([*in_use, *combos, *kept]))

    def named(self, number: int) -> Item:
        if number < len(self._named):
            return self._named[number]
        zone, face = divmod(number - len(self._named), len(self._rules.faces))
        return "place", self._rules.faces[face].name, self._rules.zones[zone].name


def _item_of(routine: Routine) -> Item | None:
    kind = _ITEM_OF_ROUTINE.get(routine.kind)
    return (kind, routine.name, "") if kind else None
