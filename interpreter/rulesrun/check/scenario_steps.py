"""A designer's test once it is checked: the steps that the scenario runner carries out."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rulesrun.ir.steps import Routine
from rulesrun.ir.values import Function
from rulesrun.syntax.diagnostics import Span


class Placement(NamedTuple):
    """Cards for a zone, top first, or (with `faces` None) a value for a counter."""

    span: Span
    place: Function
    faces: tuple[int, ...] | None = None
    is_on_top: bool = False
    value: Function | None = None
    is_kept: bool = False
    is_down: tuple[bool, ...] = ()


class Given(NamedTuple):
    """A phase or a seat's turn to play up to, then how the table is set and who is still in."""

    span: Span
    phase: Routine | None
    turn: int | None
    placements: list[Placement]
    players: tuple[int, ...] | None

    @property
    def is_only_settings(self) -> bool:
        return not (self.phase or self.placements or self.players) and self.turn is None


class MakeMove(NamedTuple):
    span: Span
    seat: int
    words: tuple[str, ...]


class Attempt(NamedTuple):
    """A move that is not offered ends the test, which passes."""

    span: Span
    seat: int
    words: tuple[str, ...]


class PlayOn(NamedTuple):
    span: Span


class PlayUntil(NamedTuple):
    span: Span
    phase: Routine


class PlayToEnd(NamedTuple):
    span: Span


class Expect(NamedTuple):
    span: Span
    holds: Function
    # The values to show if it does not hold, each with its wording.
    compares: list[tuple[str, Function]]


class ExpectItems(NamedTuple):
    """The list `actual` holds exactly `expected`: faces, for cards."""

    span: Span
    wording: str
    actual: Function
    expected: tuple[int, ...]


class ExpectMove(NamedTuple):
    span: Span
    seat: int
    words: tuple[str, ...]
    can: bool


class ExpectAsked(NamedTuple):
    span: Span
    seat: int
    is_so: bool


class ExpectHeard(NamedTuple):
    span: Span
    seat: int
    text: str
    is_so: bool


class ExpectStatus(NamedTuple):
    span: Span
    status: Literal["over", "unfinished"]
    is_so: bool


class ExpectWins(NamedTuple):
    """Each of `seats` wins from `low` to `high` percent of `games`."""

    span: Span
    seats: tuple[int, ...]
    low: int
    high: int
    games: int


class ExpectShare(NamedTuple):
    """`test` holds in from `low` to `high` percent of `games`: at the end, or else ever."""

    span: Span
    wording: str
    test: Function
    is_at_the_end: bool
    low: int
    high: int
    games: int


class ExpectAverage(NamedTuple):
    """`figure`, taken at the end of each of `games`, averages from `low` to `high`."""

    span: Span
    wording: str
    figure: Function
    low: int
    high: int
    games: int


OverManyGames = ExpectWins | ExpectShare | ExpectAverage
Expectation = (
    Expect | ExpectItems | ExpectMove | ExpectAsked | ExpectHeard | ExpectStatus | OverManyGames
)
Step = Given | MakeMove | Attempt | PlayOn | PlayUntil | PlayToEnd | Expectation
