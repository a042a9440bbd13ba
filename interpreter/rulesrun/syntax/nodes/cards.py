"""The blocks that hold a card's own rules, and the rules that stand while something is so."""

from __future__ import annotations

from typing import Literal

from rulesrun.syntax.nodes.declarations import Named, Rule
from rulesrun.syntax.nodes.steps import Menu, Step
from rulesrun.syntax.tree import Cell, Flag, Keywords, Name, Node, Number, Opener, Several, Value


class CardCell(Node):
    column: Cell
    value: Cell


class CardRules(Named, Opener[Node]):
    """Its lines are steps, rules, standing effects, a reaction and `played from`."""

    contexts = ("_IN_BLOCK", "_IN_CARD")
    has_colon_form = False


class OneCard(CardRules):
    deck: Name | None
    cells: tuple[CardCell, ...] | None
    called = "card"
    needs_block = False

    @property
    def is_in_a_cell(self) -> bool:
        return self.span == self.name.span


class EveryCard(CardRules):
    called = "every"


class OwnReaction(Opener[Step]):
    menu: Menu
    test: Value | None


class While(Rule, Opener[Node]):
    test: Value
    contexts = ("_IN_CARD", "_IN_BLOCK")


class Whenever(Rule, Opener[Step]):
    article: Flag
    test: Value


class Others(Value):
    """These cards, but for the one whose rule it is."""

    cards: Value


class Scale(Node):
    """`for each Beast in my field`."""

    per: Number | None
    other: Flag
    noun: Name
    source: Value


class Gain(Node):
    """`+1 attack`, or just `flying`."""

    sign: Keywords[Literal["+", "-"]] | None
    amount: Value | None
    name: Name


class Standing(Node):
    """An effect that lasts as long as the lines around it hold."""


class Gets(Standing):
    subject: Value
    gains: tuple[Gain, ...]
    scale: Scale | None


class Loses(Standing):
    subject: Value
    names: Several[Name]


class CostsOtherwise(Standing):
    subject: Value
    word: Keywords[Literal["cost", "costs"]]
    amount: Value
    direction: Keywords[Literal["less", "more"]]
    scale: Scale | None


class Becomes(Standing):
    """`my hand-limit becomes 2`."""

    what: Value
    value: Value


class Spares(Standing):
    """`Attacks don't affect me`."""

    actions: Value
    subject: Value
