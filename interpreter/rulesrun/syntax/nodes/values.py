"""Values and conditions. Names and numbers are in syntax/tree.py."""

from __future__ import annotations

from dataclasses import replace
from typing import ClassVar, Literal, Self

from rulesrun.syntax.tree import Flag, Keywords, Name, NewName, Node, Several, Value

Extreme = Literal["highest", "lowest"]
Sign = Literal["+", "-", "*", "/", "mod"]
Bound = Literal["at least", "at most", "more than", "less than"]
Facing = Keywords[Literal["face up", "face down"]]


class Amount(Node):
    """How many. A missing bound is open."""

    least: Value | None
    most: Value | None

    @property
    def is_any(self) -> bool:
        return self.span.text.lower() == "any"

    @property
    def is_article(self) -> bool:
        return self.span.text.lower() in ("a", "an")


class Total(Node):
    """`totalling at least 7 in pips`."""

    bound: Keywords[Bound] | None
    amount: Value
    unit: Name | None


class Pronoun(Value):
    """Fixed words that stand for something."""


class Me(Pronoun):
    pass


class It(Pronoun):
    pass


class AsMany(Pronoun):
    pass


class OtherPlayers(Pronoun):
    pass


class OtherPlayer(Pronoun):
    pass


class PlayerOpposite(Pronoun):
    pass


class CurrentPlayer(Pronoun):
    pass


class Previous(Pronoun):
    """`as before`."""


class Quantified(Value):
    """`each player`, `any other player`: repeats the comparison or line that holds it."""

    quantifier: Keywords[Literal["each", "any", "no"]]
    other: Flag


class QuantifiedPile(Value):
    """`each column`, `any of my slots`: likewise."""

    quantifier: Keywords[Literal["each", "any", "no"]]
    piles: Value


class Property(Value):
    """`my hand`, `p's hand`, `its player`, `rank of card`."""

    name: Name
    owner: Value


class Operation(Value):
    """A value that is worked out from others."""

    # Whether a selection after it applies to its last part: `total of my hand where ...`.
    is_open_ended: ClassVar[bool] = False

    @property
    def last(self) -> Value | None:
        part = getattr(self, self.written[-1])
        return part if isinstance(part, Value) else None

    def with_last(self, last: Value) -> Self:
        return replace(self, **dict.fromkeys(self.written[-1:], last))  # type: ignore[arg-type]


class Group(Operation):
    inner: Value


class Listing(Operation):
    items: Several[Value]


class Range(Operation):
    low: Value
    high: Value


class Minus(Operation):
    number: Value


class Arithmetic(Operation):
    left: Value
    sign: Sign
    right: Value


class Conditional(Operation):
    then: Value
    test: Value
    otherwise: Value | None


class Within(Operation):
    thing: Value
    source: Value


class Member(Operation):
    """`column 3`, `column number n`, `my expedition for Red`."""

    row: Value
    key: Value


class Above(Operation):
    noun: Name
    card: Value


class NamedItems(Operation):
    """`each c in the deck`, which lets the selections after it call their item `c`."""

    quantifier: Keywords[Literal["each", "any", "no"]]
    name: NewName
    source: Value


class Reduce(Operation):
    reducer: Keywords[Literal["total", Extreme]]
    key: Value | None
    source: Value
    is_open_ended = True


class Top(Operation):
    count: Value
    source: Value
    is_open_ended = True


class Position(Operation):
    place: Value
    source: Value
    is_open_ended = True


class Best(Operation):
    table: Name
    source: Value
    is_open_ended = True


class Every(Operation):
    name: Name
    source: Value | None
    is_open_ended = True


class Random(Operation):
    noun: Name
    source: Value | None
    is_open_ended = True


class Selection(Operation):
    """Some items of the nearest list on its left."""

    items: Value

    @property
    def naming(self) -> NamedItems | None:
        """The `each c in` that this and any selections before it follow."""
        if isinstance(self.items, Selection):
            return self.items.naming
        return self.items if isinstance(self.items, NamedItems) else None


class Where(Selection):
    test: Value


class Whose(Selection):
    """`the player whose ...` is one player. After a list, it is `where`."""

    test: Value


class Preferring(Selection):
    test: Value


class WithExtreme(Selection):
    extreme: Keywords[Extreme]
    key: Value


class Except(Selection):
    left_out: Value


class Condition(Operation):
    """What is answered with yes or no."""


class Or(Condition):
    left: Value
    right: Value
    is_open_ended = True


class And(Condition):
    left: Value
    right: Value
    is_open_ended = True


class Not(Condition):
    inner: Value
    is_open_ended = True


class Comparison(Condition):
    subject: Value


class Is(Comparison):
    """It has one option as read. The checker adds the `or B` of `x is A or B`."""

    negated: Flag
    options: Several[Value]
    is_open_ended = True

    @property
    def last(self) -> Value:
        return self.options[-1]

    def with_last(self, last: Value) -> Self:
        return replace(self, options=(*self.options[:-1], last))


class IsBound(Comparison):
    negated: Flag
    bound: Keywords[Bound]
    limit: Value
    is_open_ended = True


class IsBetween(Comparison):
    negated: Flag
    low: Value
    high: Value


class IsEmpty(Comparison):
    negated: Flag


class IsFacing(Comparison):
    negated: Flag
    facing: Facing


class IsIn(Comparison):
    negated: Flag
    items: Value
    is_open_ended = True


class Has(Comparison):
    amount: Amount | None
    thing: Value


class HasTotal(Comparison):
    amount: Amount | None
    thing: Value
    total: Total


class Makes(Comparison):
    combo: Name


class Knows(Comparison):
    cards: Value


class Can(Comparison):
    ability: Keywords[Literal["can", "cannot"]]
    action: Name


def ends_with_has(test: Value | None) -> bool:
    """Whether it ends like `has a card`, so that a `where` after it seems to be about that."""
    if isinstance(test, Or | And | Not):
        return ends_with_has(test.last)
    return isinstance(test, Has) and test.amount is not None
