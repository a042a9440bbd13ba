"""The operations on part of a card. See engine/glimpses.py."""

from rulesrun.engine.glimpses import ANY_NAME
from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Statement, Trait, operation
from rulesrun.ir.types import Type

__all__ = ["ANY_NAME"]


@operation(
    "revealing.reveal_part(m, {cards}, {column}, {value}, {is_whole}, {audience}, {is_secret})"
)
class RevealPart(Statement):
    """Shows each card's cell in a column, or else whether that is `value`."""

    cards: d.Pile
    column: int
    value: Expr
    is_whole: bool
    audience: d.Seats
    is_secret: bool


@operation(
    "glimpses.knows(m, {player}, {cards}, {column}, {value}, {is_whole})", Type.TRUTH, Trait.IS_WIDE
)
class KnowsPart(Expr):
    player: d.Player
    cards: d.Pile
    column: int
    value: Expr
    is_whole: bool
