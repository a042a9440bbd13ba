"""The steps that change the table and go straight on. See declaring.py."""

from typing import Annotated

from rulesrun.engine.cards import FACE_DOWN, FACE_UP, IN_ORDER, OPENLY, PLAINLY, UNTOLD
from rulesrun.engine.counters import MY_NEXT_TURN, TURN_ENDS
from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Statement, Trait, operation
from rulesrun.ir.types import Type

__all__ = [
    "FACE_DOWN",
    "FACE_UP",
    "IN_ORDER",
    "MY_NEXT_TURN",
    "OPENLY",
    "PLAINLY",
    "TURN_ENDS",
    "UNTOLD",
]

_Leaving = Annotated[d.Pile, Role.LEAVES]
_Drawn = Annotated[d.Place, Role.TOP_LEAVES]
_Destination = Annotated[d.Place, Role.ARRIVES]
_MOVES = Trait.MOVES_CARDS


@operation("cards.move(m, {cards}, {to}, {manner})", traits=_MOVES)
class Move(Statement):
    cards: _Leaving
    to: _Destination
    manner: int = PLAINLY


@operation("cards.move_under(m, {cards}, {to}, {manner})", traits=_MOVES)
class MoveUnder(Statement):
    cards: _Leaving
    to: _Destination
    manner: int = PLAINLY


@operation("cards.insert(m, {cards}, {to}, {position}, {chooser}, {manner})", traits=_MOVES)
class Insert(Statement):
    cards: _Leaving
    to: _Destination
    position: d.Number
    chooser: d.Player
    manner: int = PLAINLY


@operation(
    "cards.take(m, {count}, {name}, {source}, {to}, {manner})", traits=_MOVES | Trait.MAY_FAULT
)
class Take(Statement):
    count: d.Number
    # What the cards must answer to, or ABSENT.
    name: d.Name
    source: _Drawn
    to: _Destination
    manner: int = PLAINLY


@operation(
    "cards.deal(m, {count}, {name}, {source}, {to}, {manner})", traits=_MOVES | Trait.MAY_FAULT
)
class Deal(Statement):
    count: d.Number
    name: d.Name
    source: _Drawn
    to: Annotated[d.Items, Role.ARRIVES]
    manner: int = PLAINLY


@operation("cards.deal_out(m, {source}, {to}, {manner})", traits=_MOVES | Trait.MAY_FAULT)
class DealOut(Statement):
    source: _Drawn
    to: Annotated[d.Items, Role.ARRIVES]
    manner: int = PLAINLY


@operation("tokens.create(m, {count}, {face}, {to})", traits=_MOVES | Trait.MAY_FAULT)
class Create(Statement):
    count: d.Number
    face: int
    to: _Destination


@operation("cards.refill(m, {pile}, {needed})", traits=_MOVES | Trait.USES_CHANCE)
class Refill(Statement):
    pile: d.Place
    needed: d.Number


@operation("cards.pass_round(m, {first_zone}, {takers})", traits=_MOVES)
class PassRound(Statement):
    first_zone: int
    takers: d.Seats


@operation("cards.swap_zones(m, {one}, {other})", traits=_MOVES)
class SwapZones(Statement):
    one: Annotated[d.Place, Role.LEAVES, Role.ARRIVES]
    other: Annotated[d.Place, Role.LEAVES, Role.ARRIVES]


@operation("cards.swap_cards(m, {one}, {other})", traits=_MOVES)
class SwapCards(Statement):
    one: Annotated[d.Card, Role.LEAVES, Role.ARRIVES]
    other: Annotated[d.Card, Role.LEAVES, Role.ARRIVES]


@operation("cards.shuffle(m, {pile})", traits=Trait.USES_CHANCE)
class Shuffle(Statement):
    pile: d.Place


@operation("revealing.hide_order(m, {cards}, {chooser})")
class HideOrder(Statement):
    cards: d.Pile
    chooser: d.Player


@operation("revealing.reveal(m, {cards}, {audience}, {is_secret})")
class Reveal(Statement):
    cards: d.Pile
    audience: d.Seats
    is_secret: bool


@operation("revealing.reveal_that(m, {pile}, {name}, {has})", traits=Trait.MAY_FAULT)
class RevealThat(Statement):
    pile: d.Place
    name: d.Name
    has: bool


@operation("if m.is_recording:\n    events.say(m, {text}, {audience}, {values:shown})")
class Say(Statement):
    """Its values are worked out in any case, so that recording changes nothing."""

    text: int
    audience: Annotated[d.Seats, Role.FIRST]
    values: Annotated[tuple[Expr, ...], Role.FIRST]


@operation("counters.restore_later(m, {slot}, {when}, {player})")
class RestoreLater(Statement):
    slot: d.Number
    when: int
    player: d.Player


@operation("counters.subtract_later(m, {slot}, {when}, {player}, {amount})")
class SubtractLater(Statement):
    slot: d.Number
    when: int
    player: d.Player
    amount: d.Number


@operation("turns.eliminate(m, {players})")
class Eliminate(Statement):
    players: d.Seats


@operation("turns.bring_back(m, {players})")
class BringBack(Statement):
    players: d.Seats


@operation("turns.skip(m, {players})")
class Skip(Statement):
    players: d.Seats


@operation("turns.extra_turn(m, {players})")
class ExtraTurn(Statement):
    players: d.Seats


@operation("turns.reverse(m)")
class Reverse(Statement):
    pass


@operation("actions.cancel(m, {event})")
class Cancel(Statement):
    event: d.Event


@operation("actions.redirect(m, {event}, {target})", traits=Trait.MAY_FAULT)
class Redirect(Statement):
    event: d.Event
    target: Annotated[Expr, Type.TARGET]
