"""The lines at the left margin."""

from __future__ import annotations

from dataclasses import field
from typing import ClassVar, Literal

from rulesrun.syntax.nodes.combos import ComboTrait
from rulesrun.syntax.nodes.steps import Step, Unread
from rulesrun.syntax.nodes.tests import OverManyGames, TestLine
from rulesrun.syntax.nodes.values import Extreme
from rulesrun.syntax.tree import (
    Flag,
    Keywords,
    Name,
    NewName,
    Node,
    Number,
    Opener,
    Several,
    Table,
    Text,
    Value,
)

Holder = Keywords[Literal["each player has", "each card has", "each team has"]] | None


class Declaration(Node):
    edit: Literal["", "change", "remove"] = field(default="", kw_only=True)
    # What designers call this kind of thing, if not by its rule's name.
    called: ClassVar[str] = ""

    @classmethod
    def keyword(cls) -> str:
        return cls.called or cls.rule

    @property
    def word(self) -> str:
        """The keyword of the kind of thing that it declares, changes or removes."""
        return self.keyword()

    @property
    def own_name(self) -> Name | None:
        return None

    def is_about(self, *kinds: type[Declaration]) -> bool:
        """Whether it declares, changes or removes such a thing."""
        return any(self.word == kind.keyword() for kind in kinds)


class Link(Declaration):
    file: Text


class Extends(Link):
    pass


class Use(Link):
    pass


class Title(Declaration):
    text: Text
    called = "game"


class Seats(Declaration):
    fewest: Number
    most: Number | None
    usual: Number | None
    # For `2, 4 or 6`. Otherwise any number from `fewest` to `most` can play.
    listed: tuple[Number, ...] = field(default=(), kw_only=True)
    called = "players"


class Reactions(Declaration):
    reopening: Keywords[Literal["until everyone declines", "one to each action"]]


class Play(Declaration, Opener[Step]):
    pass


class Score(Declaration):
    value: Value


class Ranking(Node):
    extreme: Keywords[Extreme]
    key: Value


class WinnerRanking(Declaration):
    rankings: Several[Ranking]
    called = "winner"


class WinnerList(Declaration):
    value: Value
    called = "winner"


class Removal(Declaration):
    kind_of_thing: str
    name: Name
    reason: Text | None

    @property
    def word(self) -> str:
        return self.kind_of_thing

    @property
    def own_name(self) -> Name:
        return self.name


class PlayedFrom(Node):
    source: Value
    destination: Value


class NamedBy(Node):
    pattern: Text


class BackedBy(Node):
    back: Text


class OnSheet(Node):
    sheet: Text


class Showing(Node):
    columns: Several[Name]


class RulesIn(Node):
    column: Name


class RecipesIn(Node):
    columns: Several[Name]


class ListsIn(Node):
    columns: Several[Name]


DeckTrait = PlayedFrom | RulesIn | RecipesIn | ListsIn | NamedBy | OnSheet | BackedBy | Showing


class WholeLot(Node):
    card: Name


class NumberedLot(Node):
    count: Value
    of_each: Flag
    card: Name


class ListedLot(Node):
    card: Name
    column: Name


Lot = WholeLot | NumberedLot | ListedLot


class StartsWith(Node):
    lots: tuple[Lot, ...]
    seat: Name | None


class RefillsFrom(Node):
    source: Name


class MayRunOut(Node):
    pass


class TopFaceUp(Node):
    pass


class SizeHidden(Node):
    pass


class NeverHolds(Node):
    cards: Several[Name]


class Numbered(Node):
    first: Number
    last: Value


class OneForEach(Node):
    each: Name


Spread = Numbered | OneForEach
Sight = Keywords[Literal["hidden", "face up", "face up or down", "seen by owner", "seen by others"]]
ZoneTrait = Sight | StartsWith | RefillsFrom | MayRunOut | NeverHolds | TopFaceUp | SizeHidden


class Thing(Declaration):
    """Declares something by name, so that a variant can remove it."""


class Tabled(Thing):
    """A line with tables under it."""

    name: Name
    tables: tuple[Table, ...] = field(default=(), kw_only=True)

    @property
    def own_name(self) -> Name:
        return self.name


class Deck(Tabled):
    file: Text | None
    traits: Several[DeckTrait]
    called = "cards"

    @property
    def pattern(self) -> Text | None:
        return next((trait.pattern for trait in self.traits if isinstance(trait, NamedBy)), None)

    @property
    def sheet(self) -> Text | None:
        return next((trait.sheet for trait in self.traits if isinstance(trait, OnSheet)), None)

    @property
    def rules_column(self) -> Name | None:
        return next((t.column for t in reversed(self.traits) if isinstance(t, RulesIn)), None)

    @property
    def back(self) -> Text | None:
        """The last, which is a variant's if it gives one."""
        return next((t.back for t in reversed(self.traits) if isinstance(t, BackedBy)), None)


class Combos(Tabled):
    traits: Several[ComboTrait]


class Held(Thing):
    """It may declare several alike. Merging makes it a declaration for each."""

    holder: Holder
    names: tuple[Name, ...]

    @property
    def own_name(self) -> Name:
        return self.names[0]


class Zones(Held):
    spread: Spread | None
    traits: Several[ZoneTrait]
    called = "zone"


class Counters(Held):
    initial: Value
    unshown: Flag
    called = "counter"


class Named(Thing):
    name: Name

    @property
    def own_name(self) -> Name:
        return self.name


class Option(Named):
    default: Value
    least: Value | None
    most: Value | None


class NameList(Named):
    members: tuple[Name, ...]
    called = "names"


class Define(Named):
    parameters: tuple[NewName, ...] | None
    value: Value

    @property
    def parameter(self) -> Name | None:
        return self.parameters[0] if self.parameters else None


class Routine(Named, Opener[Step]):
    parameters: tuple[NewName, ...] | None
    needs_block = False


class Phase(Routine):
    needs_block = True


class Action(Routine):
    pass


class Reaction(Routine):
    pass


class Event(Routine):
    pass


class Test(Named, Opener[TestLine | Unread]):
    has_colon_form = False
    contexts = ("_TEST_FACT", "_IN_TEST", "_TEST_LIST")

    @property
    def is_over_many_games(self) -> bool:
        return any(isinstance(line, OverManyGames) for line in self.body)


class Enters(Node):
    card: Name
    zone: Value


class Leaves(Node):
    card: Name
    zone: Value


class Draws(Node):
    card: Name


class Does(Node):
    action: Name


class Happens(Node):
    action: Name


class Eliminated(Node):
    pass


class Changes(Node):
    counter: Name


class MineChanges(Node):
    counter: Name


class TurnEdge(Node):
    edge: Keywords[Literal["starts", "ends"]]


class PhaseEdge(Node):
    phase: Name
    edge: Keywords[Literal["starts", "ends"]]


Happening = (
    Enters
    | Leaves
    | Draws
    | Does
    | Happens
    | Eliminated
    | Changes
    | MineChanges
    | TurnEdge
    | PhaseEdge
)


class Rule(Declaration):
    """It has no name but its own first line."""


class Response(Rule, Opener[Step]):
    happening: Happening
    test: Value | None


class Trigger(Response):
    pass


class Instead(Response):
    pass


class Watch(Rule):
    """A condition that is looked at throughout the game."""

    test: Value


class Always(Watch):
    pass


class Ending(Watch):
    pass


class FinalRound(Watch):
    pass
