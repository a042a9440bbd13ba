"""The operations that give a value, other than those on lists. See declaring.py."""

from typing import Annotated

from attrs import define

from rulesrun.engine.faults import Trouble
from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Trait, operation, same_as
from rulesrun.ir.things import Combos, Counter, Zone
from rulesrun.ir.types import ABSENT, Type, Variable
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Span

_Maybe = Annotated[Expr, Role.SKIPPABLE]
_MaybeTruth = Annotated[d.Truth, Role.SKIPPABLE]
_SeenCard = Annotated[d.Card, Role.LOOKED_AT]
_SeenCards = Annotated[d.Pile, Role.LOOKED_AT]
_SOLVES = Trait.MAY_FAULT | Trait.IS_COSTLY


@operation("{value}")
class Constant(Expr):
    value: int
    type: Type = Type.NUMBER


YES = Constant(True, Type.TRUTH)
NO = Constant(False, Type.TRUTH)
NOBODY = Constant(ABSENT, Type.PLAYER)


@operation("{variable}", same_as("variable"))
class Read(Expr):
    variable: Variable


@operation("{variable} = {value}\n{body}", same_as("body"), Trait.IS_LIVE)
class Let(Expr):
    variable: Variable
    value: Expr
    body: Expr


@define(eq=False)
class Function:
    """A value worked out from the table, given `me` and perhaps one more value."""

    id: int
    span: Span
    value: Expr
    parameter: Variable | None = None
    uses_me: bool = False
    zones_read: frozenset[Zone] = frozenset()
    size: int = 1


@operation("{function}(m, {me}, {given})", lambda e: e.function.value.type, _SOLVES | Trait.IS_LIVE)
class Evaluate(Expr):
    function: Function
    me: d.Player = NOBODY
    given: Expr = NOBODY


@operation(
    """
    if {test}:
        {result} = {then}
    else:
        {result} = {otherwise}
    """,
    same_as("then"),
    Trait.IS_LIVE,
    short="({then} if {test} else {otherwise})",
)
class Either(Expr):
    then: _Maybe
    test: d.Truth
    otherwise: _Maybe


@operation(
    "if {value} < 0:\n    raise Fault({value:absence})\n{value}", same_as("value"), Trait.MAY_FAULT
)
class Some(Expr):
    """A player, card or name that stops the game if there is none."""

    value: Annotated[Expr, Type.PLAYER, Type.CARD, Type.NAME, Type.ZONE, Type.TARGET]


@operation("{player}", Type.PLAYER)
class MaybeNobody(Expr):
    """`me`, where there may be no such player."""

    player: d.Player


# Numbers and truths


@operation("({left} + {right})", Type.NUMBER)
class Add(Expr):
    left: d.Number
    right: d.Number


@operation("({left} - {right})", Type.NUMBER)
class Subtract(Expr):
    left: d.Number
    right: d.Number


@operation("lists.product({left}, {right})", Type.NUMBER, Trait.MAY_FAULT)
class Multiply(Expr):
    left: d.Number
    right: d.Number


@operation("({left} // lists.nonzero({right}))", Type.NUMBER, Trait.MAY_FAULT)
class Divide(Expr):
    left: d.Number
    right: d.Number


@operation("({left} % lists.nonzero({right}))", Type.NUMBER, Trait.MAY_FAULT)
class Remainder(Expr):
    left: d.Number
    right: d.Number


@operation(
    f"if not -{limits.NUMBER} <= {{number}} <= {limits.NUMBER}:\n"
    f"    raise Fault({Trouble.NUMBER_TOO_LARGE:d})\n{{number}}",
    Type.NUMBER,
    Trait.MAY_FAULT,
)
class Bounded(Expr):
    number: d.Number


@operation("({left} == {right})", Type.TRUTH)
class Equal(Expr):
    left: Expr
    right: Expr


@operation("({left} >= {right})", Type.TRUTH)
class AtLeast(Expr):
    left: d.Rank
    right: d.Rank


@operation("({left} <= {right})", Type.TRUTH)
class AtMost(Expr):
    left: d.Rank
    right: d.Rank


@operation("({left} > {right})", Type.TRUTH)
class MoreThan(Expr):
    left: d.Rank
    right: d.Rank


@operation("({left} < {right})", Type.TRUTH)
class LessThan(Expr):
    left: d.Rank
    right: d.Rank


@operation(
    "{result} = False\nif {low} <= {number}:\n    {result} = {number} <= {high}",
    Type.TRUTH,
    short="({low} <= {number} <= {high})",
)
class Between(Expr):
    low: d.Number
    number: d.Number
    high: Annotated[d.Number, Role.SKIPPABLE]


@operation(
    "{result} = {left}\nif {result}:\n    {result} = {right}",
    Type.TRUTH,
    short="({left} and {right})",
)
class And(Expr):
    left: d.Truth
    right: _MaybeTruth


@operation(
    "{result} = {left}\nif not {result}:\n    {result} = {right}",
    Type.TRUTH,
    short="({left} or {right})",
)
class Or(Expr):
    left: d.Truth
    right: _MaybeTruth


@operation("(not {test})", Type.TRUTH)
class Not(Expr):
    test: d.Truth


# The table. A shared zone or counter has the owner 0.


@operation("({zone} + {owner})", Type.ZONE)
class ZoneOf(Expr):
    zone: Zone
    owner: Expr


@operation("values[{counter} + {holder}]", same_as("counter"))
class CounterOf(Expr):
    counter: Counter
    holder: Expr


@operation("({counter} + {holder})", Type.NUMBER)
class SlotOf(Expr):
    counter: Counter
    holder: Expr


@operation("zones[{place}]", Type.CARDS, Trait.IS_LIVE)
class CardsIn(Expr):
    place: Annotated[d.Place, Role.PICKED_FROM]


@operation("lists.cards_of_players(m, {zone}, {players})", Type.CARDS, Trait.IS_WIDE)
class CardsOfPlayers(Expr):
    zone: Zone
    players: d.Seats


@operation("lists.every_card(m)", Type.CARDS, Trait.IS_WIDE | Trait.IS_COSTLY)
class EveryCard(Expr):
    pass


@operation("{table}[{card:face}]")
class ByFace(Expr):
    """The table has one more entry, for no card."""

    table: tuple[int, ...]
    card: _SeenCard
    type: Type


@operation("({name} in m.program.names_of[{card:face}])", Type.TRUTH)
class AnswersTo(Expr):
    card: _SeenCard
    name: d.Name


@operation("m.program.name_of[{card:face}]", Type.NAME)
class CardName(Expr):
    card: _SeenCard


@operation("lists.owner_of(m, {card})", Type.PLAYER, Trait.IS_WIDE)
class Owner(Expr):
    card: d.Card


@operation("knowledge.knows(m, {player}, {cards})", Type.TRUTH, Trait.IS_WIDE)
class Knows(Expr):
    player: d.Player
    cards: d.Pile


# Players


@operation("m.active", Type.PLAYERS)
class Players(Expr):
    """Those who are still in."""


@operation("lists.difference(m.active, [{player}])", Type.PLAYERS)
class OtherPlayers(Expr):
    player: d.Player


@operation("outcome.winners(m)", Type.PLAYERS, _SOLVES | Trait.IS_WIDE)
class Winners(Expr):
    pass


@operation("m.turn", Type.PLAYER)
class CurrentPlayer(Expr):
    pass


@operation("(({player} + 1) % m.program.seats)", Type.PLAYER)
class Left(Expr):
    player: d.Player


@operation("(({player} - 1) % m.program.seats)", Type.PLAYER)
class Right(Expr):
    player: d.Player


@operation("(({player} + m.program.seats // 2) % m.program.seats)", Type.PLAYER)
class Opposite(Expr):
    player: d.Player


@operation("turns.next_player(m, {player})", Type.PLAYER)
class Next(Expr):
    player: d.Player


@operation("({player} + 1)", Type.NUMBER)
class SeatOf(Expr):
    player: d.Player


@operation("turns.around(m, {first})", Type.PLAYERS)
class Around(Expr):
    first: d.Player


@operation("max({player}, 0)", Type.PLAYER)
class OrFirstSeat(Expr):
    player: d.Player


# Combos


@operation("hands.best(m, {table}, {cards})", Type.COMBO, _SOLVES)
class Best(Expr):
    table: Combos
    cards: _SeenCards


@operation("hands.matches(m, {table}, {cards})", Type.COMBOS, _SOLVES)
class Matches(Expr):
    table: Combos
    cards: _SeenCards


@operation("hands.makes(m, {table}, {cards}, {recipe})", Type.TRUTH, _SOLVES)
class Makes(Expr):
    table: Combos
    cards: _SeenCards
    recipe: int = ABSENT


@operation("records.NO_COMBO", Type.COMBO)
class NoCombo(Expr):
    pass


@operation("{combo}.worth", Type.NUMBER)
class ComboWorth(Expr):
    combo: d.Combo


@operation("hands.rank_of({combo})", Type.NUMBERS)
class ComboRank(Expr):
    combo: d.Combo


@operation("hands.cards_of(m, {combo})", Type.CARDS, _SOLVES)
class ComboCards(Expr):
    combo: d.Combo


@operation("hands.name_of(m, {combo})", Type.NAME, _SOLVES)
class ComboName(Expr):
    combo: d.Combo


# Actions, which are given by number


@operation("offers.can(m, {player}, {actions})", Type.TRUTH, _SOLVES | Trait.IS_WIDE)
class Can(Expr):
    player: d.Player
    actions: tuple[int, ...]


@operation("(m.frames[{event}].routine in {actions})", Type.TRUTH)
class IsOneOf(Expr):
    event: d.Event
    actions: tuple[int, ...]


@operation("m.frames[{event}].{variable:field}", same_as("variable"), Trait.IS_WIDE)
class OfEvent(Expr):
    """What every action has: its player, its card, and whom it was redirected to."""

    event: d.Event
    variable: Variable


@define(eq=False)
class Detail:
    """A choice or detail that some actions have by one name. Rules that read it share this."""

    span: Span
    cases: dict[int, Expr]
    otherwise: Expr


@operation(
    "{detail}(m, m.frames[{event}])",
    lambda e: e.detail.otherwise.type,
    _SOLVES | Trait.IS_WIDE | Trait.IS_LIVE,
)
class DetailOf(Expr):
    event: d.Event
    detail: Detail


def is_present(value: Expr) -> bool:
    if isinstance(value, Constant):
        return value.value != ABSENT
    return isinstance(value, Read) and not value.variable.may_be_absent


def is_variable(value: Expr | None, variable: Variable | None) -> bool:
    return isinstance(value, Read) and value.variable is variable
