"""What a rules file says about bots: strategies, and advice for `expert`."""

from __future__ import annotations

from typing import Literal

from rulesrun.syntax.nodes.declarations import Declaration, Named
from rulesrun.syntax.nodes.steps import Menu, Unread
from rulesrun.syntax.nodes.values import Extreme
from rulesrun.syntax.tree import Keywords, Name, Node, Opener, Value

Frequency = Keywords[Literal["always", "never"]]


class Leaning(Node):
    """A line of a strategy that rules some moves out."""


class ActionLeaning(Leaning):
    frequency: Frequency
    actions: Menu
    during: Name | None
    test: Value | None


class ChoiceLeaning(Leaning):
    frequency: Frequency
    noun: Name
    where: Value | None
    during: Name | None
    test: Value | None


class Preference(Leaning):
    extreme: Keywords[Extreme]
    key: Value
    during: Name | None
    test: Value | None


class PlaysAs(Node):
    bot: Name
    budget: int | None


class Strategy(Named, Opener[Leaning | PlaysAs | Unread]):
    has_colon_form = False
    contexts = ("_IN_STRATEGY",)


class Advice(Declaration):
    direction: Keywords[Literal["high", "low"]]
    value: Value
    called = "bots"
