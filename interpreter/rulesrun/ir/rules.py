"""A checked game, for one number of players and one setting of its options."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import define, field, frozen

from rulesrun.ir.declaring import Expr
from rulesrun.ir.steps import Routine
from rulesrun.ir.strategies import Strategy
from rulesrun.ir.teaching import Teaching
from rulesrun.ir.teams import Teams
from rulesrun.ir.things import (
    Column,
    Combos,
    Counter,
    Face,
    Holder,
    Named,
    Row,
    Symbol,
    Value,
    Zone,
)
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import Function
from rulesrun.syntax.diagnostics import Span


@define(eq=False)
class NamedValue:
    """An option, or a list of names."""

    name: str
    span: Span | None
    kind: str
    value: Expr
    shown: Value = None
    bounds: tuple[int, int] | None = None


# What sets off a `whenever` rule.
HOLDS = "holds"


@frozen(eq=False)
class Trigger:
    """Runs `routine` when `happening` befalls one of `subjects`, or instead of it.

    Happenings: enters, leaves (subjects are zones), draws, does (routines), starts, ends (a
    phase, TURN or GAME), changes (a counter), eliminated and HOLDS (GAME).
    """

    happening: str
    subjects: frozenset[object]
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
    player_counts: Sequence[int] = ()
    teams: Teams | None = None
    options: dict[str, NamedValue] = field(factory=dict)
    symbols: list[Symbol] = field(factory=list)
    faces: list[Face] = field(factory=list)
    columns: dict[str, Column] = field(factory=dict)
    zones: list[Zone] = field(factory=list)
    # In a game that creates cards, the last zone: it holds those that don't exist just now.
    unmade: Zone | None = None
    counters: list[Counter] = field(factory=list)
    combos: list[Combos] = field(factory=list)
    functions: list[Function] = field(factory=list)
    # The first is `play`.
    routines: list[Routine] = field(factory=list)
    triggers: list[Trigger] = field(factory=list)
    invariants: list[Function] = field(factory=list)
    endings: list[Function] = field(factory=list)
    final_rounds: list[Function] = field(factory=list)
    # For each column that can change in play, SHOWN_CARD's printed value and its present one.
    present_values: dict[str, tuple[Expr, Expr]] = field(factory=dict)
    reopens_reactions: bool = True
    score: Function | None = None
    winners: Function | None = None
    # False if the scores would give away a counter, a team or a size, and so wait for the end.
    shows_scores: bool = True
    # Whether the winners are found by ranking the players.
    is_ranked: bool = False
    # 1 or -1 if the first thing that they are ranked by is a high or a low score.
    ranks_by_score: int = 0
    # By folded name.
    strategies: dict[str, Strategy] = field(factory=dict)
    # For `expert`: the more of each, the better for `me`.
    advice: list[Function] = field(factory=list)
    # For `expert` too: see card_tests.py.
    card_tests: list[Function] = field(factory=list)
    texts: list[Template] = field(factory=list)
    teaching: Teaching = field(factory=Teaching)
    # Of each value as it was written, for retelling the rules.
    types: dict[object, Type] = field(factory=dict)
    # For the same: each step that a phrase stands for, and the line that says the phrase.
    said_at: dict[object, Span] = field(factory=dict)
    # Every place where a name is declared or used, and what it means there.
    mentions: dict[Span, Named] = field(factory=dict)

    def is_removed(self, routine: Routine) -> bool:
        """Whether it is the effect of a card that a variant took out."""
        return routine.face is not None and self.faces[routine.face].is_removed

    def printed(self, column: str, face: int) -> str:
        """A cell, as a card's text shows it."""
        type, cell = self.columns[column].type, self.columns[column].cells[face]
        if type is Type.NAME:
            return "" if cell == ABSENT else self.symbols[cell].name
        return str(cell) if type is Type.NUMBER else "yes" if cell else "no"

    @property
    def scoring_tables(self) -> list[Combos]:
        return [table for table in self.combos if not table.is_in_cells]

    @property
    def side(self) -> Function | None:
        """Where teams change, what partners have in common."""
        return self.teams.side if self.teams else None

    @property
    def card_count(self) -> int:
        return sum(face.most for face in self.faces)

    @property
    def rows(self) -> list[Row]:
        return list(dict.fromkeys(zone.row for zone in self.zones if zone.row))

    @property
    def places(self) -> list[tuple[Zone, int]]:
        """By zone number, the zone and its owner."""
        seats = range(self.players)
        return [(z, owner) for z in self.zones for owner in (seats if z.is_personal else [ABSENT])]

    @property
    def next_zone(self) -> int:
        """The number that another zone would have."""
        last = self.zones[-1]
        return last.base + (self.players if last.is_personal else 1)

    def holders(self, counter: Counter, seat: int) -> list[int]:
        """The seats that share this seat's counter. The first has the slot that is used."""
        captains = self.teams.captains if self.teams and counter.is_for_teams else ()
        return [s for s, first in enumerate(captains) if first == captains[seat]] or [seat]

    def slots(self, holder: Holder) -> int:
        return {"table": 1, "player": self.players, "card": self.card_count}[holder]
