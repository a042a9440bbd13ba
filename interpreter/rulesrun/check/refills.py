"""Makes a pile with `refills from` fill up before a step uses cards from its top."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.declaring import Expr, Role, Statement
from rulesrun.ir.effects import Refill
from rulesrun.ir.lists import First, Position, Random, Top, TopFew
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.rules import Rules
from rulesrun.ir.values import CardsIn, Constant, ZoneOf
from rulesrun.syntax import editions


def with_refills(steps: list[Statement], rules: Rules, is_at_once: bool) -> list[Statement]:
    if rules.edition == editions.FIRST:
        return steps
    filled: list[Statement] = []
    for step in steps:
        for part in (part for value in step.operands() for part in _sure_parts(value)):
            if (need := cards_needed(part, rules)) and not any(map(uses_chance, need)):
                is_shared = isinstance(need[0], ZoneOf) and not need[0].zone.is_personal
                # Players who decide at once can't each shuffle a pile that they share.
                filled += [] if is_at_once and is_shared else [Refill(step.span, *need)]
        filled.append(step)
    return filled


def cards_needed(value: Expr, rules: Rules) -> tuple[Expr, Expr] | None:
    """If this picks from a zone that may refill: the zone, and how many cards it must hold."""
    match value:
        case TopFew(items=CardsIn(place=pile)) | Position(items=CardsIn(place=pile)):
            needed = value.count
        case (
            Top(items=CardsIn(place=pile))
            | First(items=CardsIn(place=pile))
            | Random(items=CardsIn(place=pile))
        ):
            needed = Constant(1)
        case _:
            return None
    zones = [pile.zone] if isinstance(pile, ZoneOf) else rules.zones
    return (pile, needed) if any(zone.refills_from for zone in zones) else None


def _sure_parts(value: Expr) -> Iterator[Expr]:
    """The parts that are worked out whatever happens, innermost first."""
    skippable = list(value.operands(Role.SKIPPABLE))
    for operand in (operand for operand in value.operands() if operand not in skippable):
        yield from _sure_parts(operand)
    yield value
