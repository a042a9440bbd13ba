"""Checked expressions and statements. They hold numbers only: no text from a rules file."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from typing import Any

import attrs
from attrs import define, field, frozen

from rulesrun.syntax.diagnostics import Span

# The value of `nobody` and `nothing`.
ABSENT = -1


class Type(Enum):
    """Each type's value is how messages speak of it."""

    NUMBER = "a number"
    TRUTH = "a yes or no"
    PLAYER = "a player"
    CARD = "a card"
    NAME = "a name"
    COMBO = "a combo"
    EVENT = "an action"
    NOTHING = "nothing"
    ZONE = "a zone"
    NUMBERS = "a list of numbers"
    TRUTHS = "a list of yes or no"
    PLAYERS = "a group of players"
    CARDS = "a pile of cards"
    NAMES = "a list of names"
    COMBOS = "a list of combos"


LIST_OF = {
    Type.NUMBER: Type.NUMBERS,
    Type.TRUTH: Type.TRUTHS,
    Type.PLAYER: Type.PLAYERS,
    Type.CARD: Type.CARDS,
    Type.NAME: Type.NAMES,
    Type.COMBO: Type.COMBOS,
}
ITEM_OF = {many: one for one, many in LIST_OF.items()}


@define(eq=False)
class Variable:
    name: str
    type: Type
    span: Span | None = None
    is_settable: bool = False
    may_be_absent: bool = False
    kind = "value"

    @property
    def line(self) -> int:
        return self.span.line if self.span else 0

    @property
    def value(self) -> Expr:
        return Expr("variable", self.type, (self,))


@frozen(eq=False)
class Expr:
    """`op` is a key of lower.operations.VALUES. An argument is an Expr, a Variable, a number, a
    tuple of numbers (a lookup table) or a declared thing."""

    op: str
    type: Type
    args: tuple[Any, ...] = ()


def make(op: str, type: Type, *args: Any) -> Expr:
    return Expr(op, type, args)


def constant(value: int, type: Type = Type.NUMBER) -> Expr:
    return Expr("constant", type, (value,))


YES = constant(True, Type.TRUTH)
NO = constant(False, Type.TRUTH)
NOBODY = constant(ABSENT, Type.PLAYER)

# Every routine has these. IT is the card or action that a trigger or reaction is about.
ME = Variable("me", Type.PLAYER)
IT = Variable("it", Type.EVENT)
# Every action, reaction and event has these too.
CARD = Variable("this", Type.CARD, may_be_absent=True)
NEW_TARGET = Variable("new-target", Type.PLAYER, may_be_absent=True)
NEW_TARGETS = Variable("new-targets", Type.PLAYERS)


@frozen(eq=False)
class Statement:
    span: Span


Block = tuple[Statement, ...]


@frozen(eq=False)
class Do(Statement):
    """`op` is a key of lower.operations.EFFECTS."""

    op: str
    args: tuple[Any, ...] = ()


@frozen(eq=False)
class Assign(Statement):
    target: Expr
    value: Expr


@frozen(eq=False)
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block = ()


@frozen(eq=False)
class While(Statement):
    condition: Expr
    body: Block


@frozen(eq=False)
class ForEach(Statement):
    variable: Variable
    items: Expr
    body: Block


@frozen(eq=False)
class Labelled(Statement):
    """A block that `Leave` can jump to the end of, even from a routine that it calls."""

    label: Any
    body: Block


@frozen(eq=False)
class Leave(Statement):
    label: Any


@frozen(eq=False)
class Call(Statement):
    routine: Any
    me: Expr
    args: tuple[Expr, ...] = ()
    it: Expr = NOBODY
    is_forced: bool = False


@frozen(eq=False)
class Choose(Statement):
    """One item of `source`, or when `least` is given, a list of them."""

    variable: Variable
    chooser: Expr
    source: Expr
    least: Expr | None = None
    most: Expr | None = None
    into: Expr | None = None
    is_secret: bool = False
    # In a heading: with nothing to choose, the action can still be taken, to no effect.
    may_find_none: bool = False
    # Every item is taken, and the question is in what order.
    is_ordering: bool = False
    # For a choice that may be declined: set to whether it was made.
    was_made: Variable | None = None


@frozen(eq=False)
class Offer(Statement):
    """Lets a player take one of the actions. With a `budget`, as many as that pays for."""

    player: Expr
    actions: tuple[Any, ...]
    budget: Expr | None = None
    # The only value on offer for the action's first choice.
    first: Expr | None = None
    # One of any number, so that stopping is "Done".
    is_open_ended: bool = False
    # A card to play from wherever it is. Only its own effect is then on offer.
    card: Expr | None = None
    is_forced: bool = False
    was_made: Variable | None = None


@frozen(eq=False)
class Confirm(Statement):
    """Asks whether a player does what `text` says."""

    player: Expr
    text: int
    was_made: Variable


@frozen(eq=False)
class Draw(Statement):
    player: Expr
    count: Expr
    source: Expr
    # The name that the cards must answer to, or ABSENT.
    eligible: Expr
    into: Expr
    # Names the card, or the cards, that were drawn.
    variable: Variable | None = None


@frozen(eq=False)
class Turns(Statement):
    player: Variable
    first: Expr
    until: Expr
    body: Block


@frozen(eq=False)
class AtOnce(Statement):
    player: Variable
    players: Expr
    body: Block


@frozen(eq=False)
class Together(Statement):
    orderer: Expr
    body: Block


@frozen(eq=False)
class Require(Statement):
    condition: Expr


@frozen(eq=False)
class Cost(Statement):
    """Paid from `counter`, or from the turn's budget of actions, when `condition` holds."""

    amount: Expr
    counter: Expr | None
    condition: Expr = field(default=YES)


# Labels of the things that a rule can leave from anywhere inside them.
GAME = "game"
TURN = "turn"
TURNS = "turns"

# For each operation that picks from a list: which argument is the list.
_PICKS_FROM = dict.fromkeys(("cards", "frozen", "first", "top", "top_few", "position"), 0)
_PICKS_FROM |= dict.fromkeys(("without", "random", "list_if_present"), 0)
_PICKS_FROM |= dict.fromkeys(("filter", "prefer", "with_highest", "with_lowest"), 1)


def source_zones(cards: Expr, functions: Sequence[Any]) -> list[Expr] | None:
    """The one zone that all these cards lie in, or each zone that it might be. None if unclear."""
    while cards.op in _PICKS_FROM or cards.op == "call":
        is_call = cards.op == "call"
        cards = functions[cards.args[0]].value if is_call else cards.args[_PICKS_FROM[cards.op]]
    if cards.op == "either":
        first, second = (source_zones(cards.args[side], functions) for side in (0, 2))
        return first + second if first and second else None
    return [cards] if cards.type is Type.ZONE else None


def variables_in(value: Any) -> set[Variable]:
    return {p.args[0] for p in walk(value) if isinstance(p, Expr) and p.op == "variable"}


def uses_chance(value: Any) -> bool:
    return any(isinstance(part, Expr) and part.op in ("random", "draw") for part in walk(value))


def uses_any(ops: Collection[str], value: Any, functions: Sequence[Any]) -> bool:
    """Whether one of these operations is in a value, or in a definition that it uses."""
    return any(
        part.op in ops
        or (part.op == "call" and uses_any(ops, functions[part.args[0]].value, functions))
        for part in walk(value)
        if isinstance(part, Expr)
    )


def own_values(statement: Statement) -> list[Expr]:
    """The expressions on a statement's own line, leaving out its blocks."""
    fields = attrs.astuple(statement, recurse=False)
    parts = (p for value in fields for p in (value if isinstance(value, tuple) else (value,)))
    return [part for part in parts if isinstance(part, Expr)]


def walk(value: Any) -> Iterator[Statement | Expr]:
    """Every statement and expression inside a value, outermost first."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Statement | Expr):
            yield item
            pending += reversed(attrs.astuple(item, recurse=False))
        elif isinstance(item, tuple | list):
            pending += (part for part in reversed(item) if not isinstance(part, int))
