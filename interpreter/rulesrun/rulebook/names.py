"""What the names in a game's rules stand for, as far as wording them needs."""

from __future__ import annotations

import re
from typing import Any

from rulesrun.ir.rules import Rules
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Name, Node, Number, walk
from rulesrun.wording.plain import spaced

_BUILT_IN = {
    Type.PLAYERS: ("players", "everyone", "new-targets"),
    Type.PLAYER: ("left", "right", "next", "owner", "player", "nobody", "new-target"),
    Type.CARD: ("top", "this", "card"),
    Type.CARDS: ("cards",),
    Type.NUMBER: ("count", "worth", "seat", "score"),
}
_PARTICIPLE = re.compile(
    r"\w\w+[^e]ed|shown|won|taken|drawn|chosen|hidden|kept|held|lost|sold|spent"
)


class Names:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._details = {k: v.type for r in rules.routines for k, v in r.details.items()}

    def thing(self, node: Node | None) -> Any:
        """None for a built-in name, and for what is no name."""
        name = node.name if isinstance(node, nodes.Property) else node
        return self.rules.mentions.get(name.span) if isinstance(name, Name) else None

    def kind(self, node: Node | None) -> str:
        return str(getattr(self.thing(node), "kind", ""))

    def is_kind_of_card(self, node: Node) -> bool:
        return isinstance(node, Name) and bool(getattr(self.thing(node), "faces", None))

    def is_symbol(self, node: Node) -> bool:
        return isinstance(node, Name) and hasattr(self.thing(node), "faces")

    def is_zone(self, node: Node) -> bool:
        return self.kind(node) == "zone"

    def functions(self, node: Node) -> list[Any]:
        """A definition's, as it was checked."""
        return [f for f in getattr(self.thing(node), "checked", {}).values() if f]

    def is_detail(self, name: Name) -> bool:
        return name.key in self._details and self.kind(name) in ("", "value")

    def type(self, node: Node | None) -> Type | None:
        """A good guess, or None."""
        match node:
            case Name() | nodes.Property():
                return self._named_type(node)
            case Number() | nodes.Reduce() | nodes.Minus() | nodes.Best():
                return Type.NUMBER
            case nodes.Condition():
                return Type.TRUTH
            case nodes.OtherPlayers():
                return Type.PLAYERS
            case nodes.Me() | nodes.Quantified() | nodes.CurrentPlayer():
                return Type.PLAYER
            case nodes.OtherPlayer() | nodes.PlayerOpposite():
                return Type.PLAYER
            case nodes.Within() if self.kind(node.thing) == "combo table":
                return Type.COMBOS
            case nodes.Within() | nodes.Top():
                return Type.CARDS
            case nodes.Position():
                return Type.CARD
            case nodes.Random():
                return {"player": Type.PLAYER, "card": Type.CARD}.get(node.noun.key)
            case nodes.Listing():
                first = self.type(node.items[0])
                return next((many for many, one in ITEM_OF.items() if first in (one, many)), None)
            case nodes.Group() | nodes.Selection() | nodes.Arithmetic() | nodes.Conditional():
                found = self.type(next(p for p in node.contents() if isinstance(p, Node)))
                is_pile = found in (Type.ZONE, Type.CARD) and not isinstance(node, nodes.Group)
                return Type.CARDS if is_pile and found is Type.ZONE else found
        return None

    def _named_type(self, node: Name | nodes.Property) -> Type | None:
        name, thing = node.name if isinstance(node, nodes.Property) else node, self.thing(node)
        if self.is_zone(node):
            return Type.ZONE
        if thing is None and name.key == "first" and isinstance(node, nodes.Property):
            return ITEM_OF.get(self.type(node.owner) or Type.CARDS, Type.CARD)
        if thing is None:
            built_in = next((type for type, keys in _BUILT_IN.items() if name.key in keys), None)
            return self._details.get(name.key, built_in)
        typed = (thing, getattr(thing, "value", None), *(f.value for f in self.functions(node)))
        return next((each.type for each in typed if each and hasattr(each, "type")), None)

    def item_type(self, node: Node | None) -> Type | None:
        found = self.type(node)
        return Type.CARD if found is Type.ZONE else ITEM_OF.get(found or Type.NOTHING, found)

    def belongs_to(self, name: Name, item: Type | None) -> bool:
        """Whether, in a selection of such items, the name alone means the item's own."""
        thing, kind = self.thing(name), self.kind(name)
        if kind == "definition":
            takes_a_value = any(True for _ in thing.declaration.names_given())
            uses_me = any(function.uses_me for function in self.functions(name))
            return takes_a_value or (uses_me and item is Type.PLAYER)
        if thing is None:
            return name.key in ("name", "owner", "worth", "cards", "seat", "score", "left", "right")
        if kind == "column" or getattr(thing, "holder", "") == "card":
            return item is not Type.PLAYER
        return item is Type.PLAYER and self.is_personal(name)

    def is_personal(self, name: Name) -> bool:
        thing = self.thing(name)
        uses_me = any(function.uses_me for function in self.functions(name))
        return (
            uses_me
            or getattr(thing, "is_personal", False)
            or getattr(thing, "holder", "") == "player"
        )

    def noun(self, name: Name) -> str:
        words = spaced(name.text)
        return place_noun(words) if self.is_zone(name) else words


def place_noun(name: str) -> str:
    """`your shown` is no phrase."""
    return spaced(name) + " pile" * bool(_PARTICIPLE.fullmatch(name))


def looks_plural(words: str) -> bool:
    return bool(re.search(r"[^siu']s$", words))


def is_quantified(node: Node) -> bool:
    return any(isinstance(part, nodes.Quantified) for part in walk(node))
