"""What a designer tells the players. None of it is lowered with the game, so it changes no play."""

from __future__ import annotations

from attrs import define, field, frozen

from rulesrun.ir.declaring import Expr
from rulesrun.ir.steps import Routine
from rulesrun.ir.things import Named
from rulesrun.ir.types import Type, Variable
from rulesrun.syntax.diagnostics import Span

# The player that some words are put to, who need not be the `me` of the routine around them.
READER = Variable("me", Type.PLAYER)
# The card whose numbers are being shown.
SHOWN_CARD = Variable("", Type.CARD)


@frozen(eq=False)
class Wording:
    """A text with values set into it: one more piece than values."""

    span: Span
    pieces: tuple[str, ...]
    values: tuple[Expr, ...] = ()
    # Whose frame holds the names that the values use.
    routine: Routine | None = None


@frozen(eq=False)
class Exhibit:
    """A value on show beside the counters."""

    name: str
    span: Span
    value: Expr
    condition: Expr
    is_personal: bool
    kind = "value"


@define(eq=False)
class Teaching:
    # `summary` and `goal`.
    topics: dict[str, Wording] = field(factory=dict)
    how_to_play: list[Wording] = field(factory=list)
    notes: dict[Named, Wording] = field(factory=dict)
    # By the line that asks.
    prompts: dict[Span, Wording] = field(factory=dict)
    # What an action is `offered as`.
    captions: dict[Routine, Wording] = field(factory=dict)
    exhibits: list[Exhibit] = field(factory=list)
