"""A checked game, for one number of players and one setting of its options."""

from __future__ import annotations

from typing import Any, Literal, Protocol

from attrs import define, field, frozen

from rulesrun.check.combo_model import ComboTable
from rulesrun.check.typed import Block, Choose, Cost, Expr, Require, Type, Variable
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.words import fold

Sight = Literal["hidden", "face up", "seen by owner", "seen by others"]
Holder = Literal["table", "player", "card"]
Value = int | bool | str | None


class Named(Protocol):
    """Anything that a name can refer to. Built-in things have no span."""

    @property
    def name(self) -> str: ...
    @property
    def span(self) -> Span | None: ...
    @property
    def kind(self) -> str: ...


@define(eq=False)
class Symbol:
    """A name used as a value: of a card, a deck, a combo, or in a table's cell."""

    name: str
    span: Span | None
    kind: str
    id: int
    # The kinds of card that answer to this name.
    faces: set[int] = field(factory=set)


@define(eq=False)
class Face:
    """A kind of card: one row of a card table."""

    name: str
    span: Span
    deck: str
    count: int
    # Every other column, by folded heading, as a person would read it. Blank cells are left out.
    attributes: dict[str, Value]
    symbols: set[int] = field(factory=set)
    counts_as: set[int] = field(factory=set)
    # Where its picture is named, which may be in a variant.
    image_span: Span | None = None
    # A variant took it out. It has no copies, and only its name is left.
    is_removed: bool = False

    @property
    def key(self) -> str:
        return fold(self.name)


@define(eq=False)
class Column:
    name: str
    span: Span | None
    type: Type
    # By face; None for a blank cell.
    values: tuple[int | None, ...]
    kind = "column"


@define(eq=False)
class Zone:
    """A declared zone. One that each player has takes a slot per seat, from `base` on."""

    name: str
    span: Span | None
    base: int
    is_personal: bool
    sight: Sight = "hidden"
    starts_with: set[int] = field(factory=set)
    never_holds: set[int] = field(factory=set)
    refills_from: Zone | None = None
    may_run_out: bool = False
    kind = "zone"


@define(eq=False)
class Counter:
    name: str
    span: Span | None
    base: int
    holder: Holder
    type: Type
    initial: int
    is_shown: bool = True
    kind = "counter"


@define(eq=False)
class Constant:
    """An option, or a list of names."""

    name: str
    span: Span | None
    kind: str
    value: Expr
    shown: Value = None
    bounds: tuple[int, int] | None = None


@define(eq=False)
class Combos:
    name: str
    span: Span | None
    id: int
    table: ComboTable
    # The symbol of each recipe's name.
    symbols: tuple[int, ...]
    kind = "combo table"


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
    reacts_to: frozenset[Routine] = frozenset()
    allows_reactions: bool = True
    is_once_for_each_action: bool = False
    # What a reaction may do to the action that it answers: "cancel", "redirect".
    effects: set[str] = field(factory=set)

    @property
    def is_announced(self) -> bool:
        return self.kind in ("action", "reaction", "event")

    @property
    def choices(self) -> list[Choose]:
        return [line for line in self.heading if isinstance(line, Choose)]


@frozen(eq=False)
class Trigger:
    """Runs `routine` when `happening` befalls one of `subjects`, or instead of it.

    Happenings: enters, leaves (subjects are zones), draws, does (routines), starts, ends (a
    phase, TURN or GAME), changes (a counter), eliminated (GAME).
    """

    happening: str
    subjects: frozenset[Any]
    faces: frozenset[int]
    condition: Function
    routine: Routine
    is_instead: bool


@frozen
class Template:
    """A text with values set into it: one more piece than values."""

    pieces: tuple[str, ...]
    types: tuple[Type, ...] = ()


@define(eq=False)
class Rules:
    edition: int
    title: str = ""
    players: int = 0
    player_counts: range = range(0)
    options: dict[str, Constant] = field(factory=dict)
    symbols: list[Symbol] = field(factory=list)
    faces: list[Face] = field(factory=list)
    columns: dict[str, Column] = field(factory=dict)
    zones: list[Zone] = field(factory=list)
    counters: list[Counter] = field(factory=list)
    combos: list[Combos] = field(factory=list)
    functions: list[Function] = field(factory=list)
    # The first is `play`.
    routines: list[Routine] = field(factory=list)
    triggers: list[Trigger] = field(factory=list)
    invariants: list[Function] = field(factory=list)
    endings: list[Function] = field(factory=list)
    final_rounds: list[Function] = field(factory=list)
    reopens_reactions: bool = True
    score: Function | None = None
    winners: Function | None = None
    texts: list[Template] = field(factory=list)
    # Every place where a name is declared or used, and what it means there.
    mentions: dict[Span, Named] = field(factory=dict)

    def is_removed(self, routine: Routine) -> bool:
        """Whether it is the effect of a card that a variant took out."""
        return routine.face is not None and self.faces[routine.face].is_removed

    @property
    def card_count(self) -> int:
        return sum(face.count for face in self.faces)

    def slots(self, holder: Holder) -> int:
        return {"table": 1, "player": self.players, "card": self.card_count}[holder]


# The built-in zone and counters come first, so their places are known.
BOX = 0
TURN_NUMBER = 0
ACTIONS_LEFT = 1
