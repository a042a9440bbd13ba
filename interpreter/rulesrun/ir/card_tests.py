"""Finds what the rules ask about a card that was picked unseen, such as whether it fits a pile."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.declaring import Expr
from rulesrun.ir.reading import uses_chance, variables_in, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import If
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.syntax.diagnostics import Span


def card_tests(rules: Rules) -> Iterator[tuple[Span, Variable, Expr]]:
    """Each `if` of an action that is about only the card that it chose, and the table."""
    for action in rules.routines:
        for choice in (one for one in action.choices if one.variable.type is Type.CARD):
            if all(zone.sight == "seen by others" for zone in zones_of(choice.source, rules)):
                for line in (line for line in action.body if isinstance(line, If)):
                    named = {v for v in variables_in(line.condition) if v.name and v is not ME}
                    if named == {choice.variable} and not uses_chance(line.condition):
                        yield line.span, choice.variable, line.condition
