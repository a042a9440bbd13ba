"""The steps that decide what happens next or ask a player, and the routines that hold them."""

from typing import Annotated

from attrs import define, field

from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Block, Expr, Role, Statement, Trait, operation
from rulesrun.ir.things import Zone
from rulesrun.ir.totals import CanTotal
from rulesrun.ir.types import Variable
from rulesrun.ir.values import NOBODY, YES, CounterOf, DetailOf, Read
from rulesrun.syntax.diagnostics import Span

# Labels of the things that a rule can leave from anywhere inside them. A routine is its own.
GAME = "game"
TURN = "turn"
TURNS = "turns"


@operation()
class Assign(Statement):
    target: Read | CounterOf | DetailOf
    value: Expr


@operation()
class If(Statement):
    condition: d.Truth
    body: Block
    otherwise: Block = ()


@operation()
class While(Statement):
    condition: d.Truth
    body: Block


@operation()
class ForEach(Statement):
    variable: Variable
    items: d.Items
    body: Block


@operation()
class Labelled(Statement):
    """A block that `Leave` can jump to the end of, even from a routine that it calls."""

    label: object
    body: Block


@operation()
class Leave(Statement):
    label: object


@operation()
class Choose(Statement):
    """One item of `source`, or when `least` is given, a list of them."""

    variable: Variable
    chooser: d.Player
    source: Annotated[d.Items, Role.LEAVES]
    least: d.Number | None = None
    most: d.Number | None = None
    into: Annotated[d.Place, Role.ARRIVES] | None = None
    is_secret: bool = False
    # In a heading: with nothing to choose, the action can still be taken, to no effect.
    may_find_none: bool = False
    # Every item is taken, and the question is in what order.
    is_ordering: bool = False
    # For a choice that may be declined: set to whether it was made.
    was_made: Variable | None = None
    # What the cards chosen must add up to.
    total: CanTotal | None = None


@operation()
class Require(Statement):
    condition: d.Truth


@operation()
class Cost(Statement):
    """Paid from `counter`, or from the turn's budget of actions, when `condition` holds."""

    amount: d.Number
    counter: CounterOf | None
    condition: d.Truth = YES


@define(eq=False)
class Routine:
    """A block that can be run: `play`, a phase, an action, a reaction, an event or a trigger."""

    name: str
    span: Span
    kind: str
    id: int
    parameters: list[Variable] = field(factory=list)
    body: Block = ()
    uses_me: bool = False
    # The rest is for actions, reactions and events.
    heading: list[Choose | Require | Cost] = field(factory=list)
    details: dict[str, Expr] = field(factory=dict)
    # What it `counts as`.
    groups: list[str] = field(factory=list)
    text: str = ""
    # The card that it is played with, and the zones which that card leaves and enters.
    face: int | None = None
    played: tuple[Zone, Zone] | None = None
    reacts_to: frozenset["Routine"] = frozenset()
    allows_reactions: bool = True
    is_once_for_each_action: bool = False
    is_once_for_each_player: bool = False
    # What a reaction may do to the action that it answers: "cancel", "redirect", "escape".
    effects: set[str] = field(factory=set)

    @property
    def is_announced(self) -> bool:
        return self.kind in ("action", "reaction", "event")

    @property
    def choices(self) -> list[Choose]:
        return [line for line in self.heading if isinstance(line, Choose)]

    @property
    def given(self) -> list[Variable]:
        """The values that it is given, then those that it chooses."""
        return [*self.parameters, *(choice.variable for choice in self.choices)]


@operation()
class Call(Statement):
    routine: Routine
    me: d.Player = NOBODY
    arguments: tuple[Expr, ...] = ()
    is_forced: bool = False


@operation()
class Offer(Statement):
    """Lets a player take one of the actions. With a `budget`, as many as that pays for."""

    player: d.Player
    actions: tuple[Routine, ...]
    budget: d.Number | None = None
    # The only value on offer for the action's first choice.
    first: Expr | None = None
    # One of any number, so that stopping is "Done".
    is_open_ended: bool = False
    # A card to play from wherever it is. Only its own effect is then on offer.
    card: d.Card | None = None
    is_forced: bool = False
    was_made: Variable | None = None


@operation()
class Confirm(Statement):
    """Asks whether a player does what `text` says."""

    player: d.Player
    text: int
    was_made: Variable


@operation(traits=Trait.MOVES_CARDS | Trait.MAY_FAULT)
class Draw(Statement):
    player: d.Player
    count: d.Number
    # What the cards must answer to, or ABSENT.
    name: d.Name
    source: Annotated[d.Place, Role.TOP_LEAVES]
    to: Annotated[d.Place, Role.ARRIVES]
    # Names the card, or the cards, that were drawn.
    variable: Variable | None = None


@operation()
class Turns(Statement):
    player: Variable
    first: d.Player
    until: d.Truth
    body: Block


@operation()
class AtOnce(Statement):
    player: Variable
    players: d.Seats
    body: Block


@operation()
class Together(Statement):
    orderer: d.Player
    body: Block
