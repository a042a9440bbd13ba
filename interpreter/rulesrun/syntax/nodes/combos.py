"""What a combo table says, in its first line and in its cells."""

from __future__ import annotations

from rulesrun.syntax.tree import Flag, Name, Node, Number, Several


class Reusing(Node):
    cards: Several[Name]


class Wild(Node):
    cards: Several[Name]


class BestOneCounts(Node):
    pass


class EveryMatchCounts(Node):
    pass


class TiesBrokenBy(Node):
    column: Name


ComboTrait = Reusing | Wild | BestOneCounts | EveryMatchCounts | TiesBrokenBy


class OfSame(Node):
    column: Name


class OfDifferent(Node):
    column: Name


class RunningBy(Node):
    column: Name


class Totalling(Node):
    total: int
    column: Name


class LongestOnly(Node):
    pass


Pattern = OfSame | OfDifferent | RunningBy | Totalling | LongestOnly


class Size(Node):
    least: int
    most: int | None


class Term(Node):
    size: Size
    noun: Name
    patterns: Several[Pattern]


class FixedWorth(Node):
    amount: Number
    per_card: Flag


class TotalWorth(Node):
    column: Name


class WorthByCount(Node):
    worths: Several[Number]


Worth = FixedWorth | TotalWorth | WorthByCount
