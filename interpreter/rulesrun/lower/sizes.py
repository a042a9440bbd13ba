"""Notes the steps that leave a zone's size in doubt. See engine/sizes.py."""

from __future__ import annotations

from rulesrun.engine import sizes
from rulesrun.ir.declaring import Expr, Role, Statement, walk
from rulesrun.ir.effects import Move
from rulesrun.ir.reading import source_zones, uses_chance, zones_of
from rulesrun.ir.types import Type
from rulesrun.ir.values import CardsIn, Constant, Evaluate, ZoneOf
from rulesrun.lower.context import Context
from rulesrun.lower.control import Do, Steps


def blurring(context: Context, line: Statement) -> Steps:
    """The steps to follow a line, whether or not it moved any card."""
    rules = context.rules
    if not any(zone.hides_size for zone in rules.zones):
        return []
    steps = Steps()
    for to in (zone for zone in line.operands(Role.ARRIVES) if _is_settled(zone)):
        if isinstance(line, Move) and isinstance(line.cards, CardsIn):
            whole = line.cards.place
            steps += [Do(line.span, sizes.emptied, (whole, to))] * _is_settled(whole)
        elif any(zone.hides_size for zone in zones_of(to, rules)):
            for cards in line.operands(Role.LEAVES, Role.TOP_LEAVES):
                steps += (Do(line.span, sizes.blur, (z, to)) for z in _sources(context, cards))
    return steps


def _is_settled(zone: Expr) -> bool:
    return zone.type is Type.ZONE and not uses_chance(zone)


def _sources(context: Context, cards: Expr) -> list[Expr]:
    """If the line doesn't say where the cards lie, it could be any such zone."""
    is_plain = not any(isinstance(part, Evaluate) for part in walk(cards))
    named = source_zones(cards) if is_plain else None
    if named and all(isinstance(zone, ZoneOf) and _is_settled(zone) for zone in named):
        return named
    places = enumerate(context.rules.places)
    return [Constant(number, Type.ZONE) for number, (zone, _) in places if zone.hides_size]
