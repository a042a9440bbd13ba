"""The types of values, and the variables that hold them."""

from __future__ import annotations

from enum import Enum

from attrs import define

from rulesrun.engine.tables import ABSENT, ACTIONS_LEFT, BOX, TURN_NUMBER
from rulesrun.syntax.diagnostics import Span

__all__ = ["ABSENT", "ACTIONS_LEFT", "BOX", "TURN_NUMBER"]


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
    TARGET = "a card or a player"
    TARGETS = "a list of cards and players"
    ZONES = "several piles"


LIST_OF = {
    Type.NUMBER: Type.NUMBERS,
    Type.TRUTH: Type.TRUTHS,
    Type.PLAYER: Type.PLAYERS,
    Type.CARD: Type.CARDS,
    Type.NAME: Type.NAMES,
    Type.COMBO: Type.COMBOS,
    Type.TARGET: Type.TARGETS,
    Type.ZONE: Type.ZONES,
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


# Every routine has these. `it` is the action, or the card, that a trigger or reaction is about.
ME = Variable("me", Type.PLAYER)
IT = Variable("it", Type.EVENT)
IT_CARD = Variable("it", Type.CARD)
# Every action, reaction and event has these too.
CARD = Variable("this", Type.CARD, may_be_absent=True)
NEW_TARGET = Variable("new-target", Type.PLAYER, may_be_absent=True)
NEW_TARGETS = Variable("new-targets", Type.PLAYERS)
