"""The operations on rows of zones, and on the way that cards lie. See declaring.py."""

from typing import Annotated

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Statement, Trait, operation
from rulesrun.ir.things import Row
from rulesrun.ir.types import Type

_Places = Annotated[Expr, Type.ZONES]


@operation(
    "(rows.pile({firsts}, {keys}, {which}) + {owner})", Type.ZONE, Trait.MAY_FAULT | Trait.IS_WIDE
)
class PileOf(Expr):
    """A pile that is known only in play. A shared row has the owner 0."""

    row: Row
    firsts: tuple[int, ...]
    keys: tuple[int, ...]
    which: Expr
    owner: Expr


@operation("rows.piles({firsts}, {owners})", Type.ZONES, Trait.IS_WIDE)
class PilesOf(Expr):
    row: Row
    firsts: tuple[int, ...]
    owners: d.Seats


@operation("rows.cards_in(m, {places})", Type.CARDS, Trait.IS_WIDE)
class CardsInAll(Expr):
    places: Annotated[_Places, Role.PICKED_FROM]


@operation("rows.tops(m, {places})", Type.CARDS, Trait.IS_WIDE)
class TopsOf(Expr):
    places: Annotated[_Places, Role.PICKED_FROM]


@operation("{table}[{place}]")
class ByZone(Expr):
    table: tuple[int, ...]
    place: d.Place
    type: Type


@operation("m.program.zones[{place}].owner", Type.PLAYER)
class ZoneOwner(Expr):
    place: d.Place


@operation("rows.zone_of(m, {card})", Type.ZONE, Trait.IS_WIDE)
class ZoneOfCard(Expr):
    card: d.Card


@operation("rows.above(m, {card})", Type.CARDS, Trait.IS_WIDE)
class Above(Expr):
    card: d.Card


@operation("({card} >= 0 and lies_face_up(m, {card}) == {is_up})", Type.TRUTH, Trait.IS_WIDE)
class Lies(Expr):
    card: d.Card
    is_up: bool


@operation("turning.turn(m, {cards}, {is_up})", traits=Trait.MAY_FAULT)
class TurnOver(Statement):
    cards: d.Pile
    is_up: bool
