"""The operations on values that may be a card or a player. See declaring.py."""

from typing import Annotated

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Trait, operation
from rulesrun.ir.types import Type

_Target = Annotated[Expr, Type.TARGET]
_Targets = Annotated[Expr, Type.TARGETS]


@operation("{card}", Type.TARGET)
class CardAsTarget(Expr):
    card: Annotated[d.Card, Role.PICKED_FROM]


@operation("targets.of_player({player})", Type.TARGET)
class PlayerAsTarget(Expr):
    player: d.Player


@operation("lists.copied(m, {cards})", Type.TARGETS)
class CardsAsTargets(Expr):
    cards: Annotated[d.Pile, Role.PICKED_FROM]


@operation("targets.of_players({players})", Type.TARGETS)
class PlayersAsTargets(Expr):
    players: d.Seats


@operation("targets.as_card({target})", Type.CARD, Trait.MAY_FAULT)
class TargetAsCard(Expr):
    target: Annotated[_Target, Role.PICKED_FROM]


@operation("targets.as_player({target})", Type.PLAYER, Trait.MAY_FAULT)
class TargetAsPlayer(Expr):
    target: _Target


@operation("targets.as_cards({targets})", Type.CARDS, Trait.MAY_FAULT)
class TargetsAsCards(Expr):
    targets: Annotated[_Targets, Role.PICKED_FROM]


@operation("targets.as_players({targets})", Type.PLAYERS, Trait.MAY_FAULT)
class TargetsAsPlayers(Expr):
    targets: _Targets


@operation("targets.card_if_any({target})", Type.CARD)
class CardIfAny(Expr):
    target: Annotated[_Target, Role.PICKED_FROM]


@operation("targets.cards_among({targets})", Type.CARDS)
class CardsAmong(Expr):
    targets: Annotated[_Targets, Role.PICKED_FROM]


@operation("({target} >= tables.FIRST_PLAYER)", Type.TRUTH)
class IsPlayer(Expr):
    target: _Target


@operation("(targets.card_if_any({target}) >= 0)", Type.TRUTH)
class IsCard(Expr):
    target: _Target
