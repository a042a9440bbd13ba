"""Who plays with whom, and the operations that ask. See declaring.py."""

from attrs import frozen

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Trait, operation
from rulesrun.ir.types import Type
from rulesrun.ir.values import Function


@frozen(eq=False)
class Teams:
    """Fixed teams have `captains`, and changing ones a `side`."""

    # By seat, the first seat of its team. That seat's slot holds the team's counters.
    captains: tuple[int, ...] = ()
    # Given `me`, a number that is the same for partners.
    side: Function | None = None
    # The same, for working out on a viewer's behalf.
    reading: Expr | None = None


def grouped(sides: list[int] | tuple[int, ...]) -> list[list[int]]:
    """The seats of each team, from each seat's side or captain."""
    return [[s for s, side in enumerate(sides) if side == own] for own in dict.fromkeys(sides)]


@operation("{captains}[{player}]", Type.PLAYER)
class Captain(Expr):
    captains: tuple[int, ...]
    player: d.Player


@operation("lists.only_captain({captains}, {players})", Type.PLAYER, Trait.MAY_FAULT)
class OnlyCaptain(Expr):
    captains: tuple[int, ...]
    players: d.Seats


@operation("({value} if {value} >= 0 else -1 - {player})", Type.NUMBER)
class SideOrAlone(Expr):
    value: Expr
    player: d.Player


@operation("({left} == {right})", Type.TRUTH)
class SameSide(Expr):
    left: Expr
    right: Expr
