"""The ways to declare teams."""

from __future__ import annotations

from rulesrun.syntax.nodes.declarations import Declaration
from rulesrun.syntax.tree import Name, Node, Number, Several, Value


class Side(Node):
    seats: Several[Name]


class WhenSeated(Node):
    counts: Several[Number]


class Teams(Declaration):
    called = "teams"


class TeamsOf(Teams):
    size: Number
    when: WhenSeated | None


class TeamCount(Teams):
    count: Number
    when: WhenSeated | None


class TeamList(Teams):
    sides: Several[Side]


class TeamsBy(Teams):
    side: Value
