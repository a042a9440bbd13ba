"""Speaking of part of a card."""

from __future__ import annotations

from rulesrun.syntax.nodes.steps import Effect
from rulesrun.syntax.nodes.values import Comparison
from rulesrun.syntax.tree import Flag, Name, Node, Value


class WhichCards(Node):
    """`which cards in my hand are Red`, `... have 3 as their number`."""

    cards: Value
    value: Value
    column: Name | None = None


class RevealWhich(Effect):
    secretly: Flag
    which: WhichCards
    audience: Value | None


class KnowsWhich(Comparison):
    which: WhichCards
