"""The lines of a designer's test."""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from rulesrun.syntax.nodes.steps import Unread
from rulesrun.syntax.tree import Flag, Keywords, Name, Node, Number, Opener, Several, Text, Value

Answer = Name | Number


class WithPlayers(Node):
    count: int


class WithSeed(Node):
    seed: int


class WithOption(Node):
    name: Name
    value: Value


class PlayedBy(Node):
    bots: Several[Name]


class AtPhase(Node):
    phase: Name


class AtTurn(Node):
    player: Name


Setting = WithPlayers | WithSeed | WithOption | PlayedBy | AtPhase | AtTurn


class Item(Node):
    count: Number | None
    thing: Name | Number
    is_face_down: bool = field(default=False, kw_only=True)


class Placement(Node):
    place: Value
    items: tuple[Item, ...]


class Winning(Node):
    """One player, or else `each player`."""

    player: Name | None = None


class TestLine(Node):
    pass


class Given(TestLine, Opener[Placement | Unread]):
    settings: Several[Setting]
    needs_block = False
    has_colon_form = False
    contexts = ("_IN_GIVEN",)


class MakesMove(TestLine):
    player: Name
    answers: Several[Answer]


class Attempt(TestLine):
    player: Name
    answers: Several[Answer]


class PlayOn(TestLine):
    pass


class PlayUntil(TestLine):
    phase: Name


class PlayToEnd(TestLine):
    pass


class Expect(TestLine):
    claim: Value


class ExpectItems(TestLine):
    subject: Value
    items: tuple[Item, ...]


class ExpectMove(TestLine):
    player: Name
    ability: Keywords[Literal["can", "cannot"]]
    answers: Several[Answer]


class ExpectAsked(TestLine):
    player: Name
    negated: Flag


class ExpectHeard(TestLine):
    player: Name
    never: Flag
    text: Text


class ExpectStatus(TestLine):
    negated: Flag
    status: Keywords[Literal["over", "unfinished"]]


class OverManyGames(TestLine):
    pass


class ExpectWins(OverManyGames):
    who: Winning
    low: Number
    high: Number
    games: Number


class ExpectShare(OverManyGames):
    test: Value
    moment: Keywords[Literal["at end of", "at some point in"]]
    low: Number
    high: Number
    games: Number


class ExpectAverage(OverManyGames):
    subject: Value
    low: Value
    high: Value
    games: Number
