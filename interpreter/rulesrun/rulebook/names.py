"""What the names in a game's rules stand for, as far as wording them needs."""

from __future__ import annotations

import re
from typing import Any

from rulesrun.ir.rules import Rules
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Name, Node, walk
from rulesrun.wording.plain import spaced

_OWN_PROPERTIES = ("name", "owner", "worth", "cards", "seat", "score", "left", "right", "top")
# `or` between these joins lists.
_CHOSEN_FROM = (Type.ZONE, Type.PLAYER, Type.CARD, *ITEM_OF)
_PICKING = (nodes.Selection, nodes.Conditional, nodes.Arithmetic, nodes.Group)
_PARTICIPLE = re.compile(
    r"\w\w+[^e]ed|shown|won|taken|drawn|chosen|hidden|kept|held|lost|sold|spent"
)


class Names:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._details = {key for routine in rules.routines for key in routine.details}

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
        """A pile or a row, and not just some cards."""
        is_pile = self.type(node) in (Type.ZONE, Type.ZONES) and self.kind(node) != "definition"
        return self.kind(node) in ("zone", "row") or (is_pile and not isinstance(node, _PICKING))

    def functions(self, node: Node | None) -> list[Any]:
        """A definition's, as it was checked."""
        return [f for f in getattr(self.thing(node), "checked", {}).values() if f]

    def is_detail(self, name: Name) -> bool:
        return name.key in self._details and self.kind(name) in ("", "value")

    def type(self, node: Node | None) -> Type | None:
        """None for a word that is not a value by itself, like the noun of `a card`."""
        if isinstance(node, nodes.Or) and self.type(node.left) in _CHOSEN_FROM:
            return self.rules.types.get(node, Type.TARGETS)
        if isinstance(node, nodes.Condition):
            return Type.TRUTH
        if isinstance(node, nodes.Group):
            return self.type(node.inner)
        if node in self.rules.types:
            return self.rules.types[node]
        thing = self.thing(node)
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
            return name.key in _OWN_PROPERTIES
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
        return place_noun(words) if self.kind(name) == "zone" else words


def place_noun(name: str) -> str:
    """`your shown` is no phrase."""
    return spaced(name) + " pile" * bool(_PARTICIPLE.fullmatch(name))


def looks_plural(words: str) -> bool:
    return bool(re.search(r"[^siu']s$", words))


def is_quantified(node: Node) -> bool:
    return any(isinstance(part, nodes.Quantified | nodes.QuantifiedPile) for part in walk(node))
