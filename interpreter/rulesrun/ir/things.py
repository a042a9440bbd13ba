"""What a game is played with. Built-in things have no span."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, Literal, Protocol

from attrs import define, field

from rulesrun.ir.combo_model import ComboTable
from rulesrun.ir.types import ABSENT, Type
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.words import fold

Sight = Literal["hidden", "face up", "face up or down", "seen by owner", "seen by others"]
EITHER_WAY: Final = "face up or down"
Holder = Literal["table", "player", "card"]
Value = int | bool | str | None


class Named(Protocol):
    """Anything that a name can refer to."""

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
    # By zone number, how many copies start there.
    starts: dict[int, int] = field(factory=dict)
    # Its text as it was written, if that shows columns: pieces, with a column between each two.
    text_parts: tuple[str, ...] = ()
    # The rules create it, and a copy that goes to the box is gone.
    is_token: bool = False

    @property
    def most(self) -> int:
        """How many copies there can be at once."""
        return sum(self.starts.values()) if self.starts else self.count

    @property
    def key(self) -> str:
        return fold(self.name)

    def text_with(self, cells: Mapping[str, object]) -> str:
        parts = enumerate(self.text_parts)
        return "".join(str(cells[part]) if place % 2 else part for place, part in parts)


@define(eq=False)
class Column:
    name: str
    span: Span | None
    type: Type
    # By face; None for a blank cell.
    values: tuple[int | None, ...]
    # Each value is then the name of a whole cell: of a recipe in this table, or of a list.
    recipes: Combos | None = None
    lists: dict[int, tuple[int, ...]] = field(factory=dict)
    list_type: Type | None = None
    kind = "column"

    @property
    def cells(self) -> tuple[int, ...]:
        """As rules read them, with one more for "no card"."""
        blank = ABSENT if self.type is Type.NAME else 0
        return tuple(blank if value is None else int(value) for value in (*self.values, None))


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
    shows_top: bool = False
    hides_size: bool = False
    # The row that it is a pile of, and which.
    row: Row | None = None
    key: int = 0
    kind = "zone"


@define(eq=False)
class Row:
    """Zones that share a name, and are told apart by a number or a name: their key."""

    name: str
    span: Span | None
    is_personal: bool
    type: Type = Type.NUMBER
    piles: dict[int, Zone] = field(factory=dict)
    # The key of the pile that each face belongs to, and the word for that key, such as `suit`.
    by_face: tuple[int | None, ...] = ()
    called: str = ""
    kind = "zone"

    @property
    def starts_with(self) -> set[int]:
        return {face for pile in self.piles.values() for face in pile.starts_with}


@define(eq=False)
class Counter:
    name: str
    span: Span | None
    base: int
    holder: Holder
    type: Type
    initial: int
    is_shown: bool = True
    # It is not shown, except to the player who has it.
    is_private: bool = False
    # Each player has a slot, but only that of a team's first seat is used.
    is_for_teams: bool = False
    kind = "counter"


@define(eq=False)
class Combos:
    name: str
    span: Span | None
    id: int
    table: ComboTable
    # The symbol of each recipe's name.
    symbols: tuple[int, ...]
    # Its recipes are the cells of a card table's column.
    is_in_cells: bool = False
    kind = "combo table"
