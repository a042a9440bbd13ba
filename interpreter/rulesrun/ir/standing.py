"""The operations that cards with rules of their own need. See declaring.py."""

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Statement, Trait, operation
from rulesrun.ir.types import Type


@operation("standing.actor(m, {actions}, {helpers})", Type.PLAYER, Trait.IS_WIDE)
class Actor(Expr):
    """Nobody, unless the running line is part of one of these actions."""

    actions: tuple[int, ...]
    helpers: tuple[int, ...]


@operation("counters.reset(m, {cards})")
class Reset(Statement):
    cards: d.Pile


@operation("standing.shrug_off(m, {event}, {players})")
class ShrugOff(Statement):
    event: d.Event
    players: d.Seats


@operation(
    "standing.has_shrugged_off(m, {actions}, {helpers}, {player})", Type.TRUTH, Trait.IS_WIDE
)
class HasShruggedOff(Expr):
    actions: tuple[int, ...]
    helpers: tuple[int, ...]
    player: d.Player
