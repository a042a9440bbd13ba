"""What can be told about a game's operations without playing it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import frozen

from rulesrun.ir.declaring import Expr, Node, Role, Statement, Trait, has_trait, walk
from rulesrun.ir.effects import Create
from rulesrun.ir.lists import Map
from rulesrun.ir.rows import PileOf, PilesOf
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import Type, Variable
from rulesrun.ir.values import CardsOfPlayers, CounterOf, Either, Evaluate, Read, ZoneOf


@frozen
class CardMove:
    """Where a zone can't be told from the rules, every zone is listed."""

    sources: frozenset[Zone]
    to: frozenset[Zone]
    is_from_top: bool = False


def variables_in(value: Node | Iterable[Any]) -> set[Variable]:
    return {part.variable for part in walk(value) if isinstance(part, Read)}


def uses_chance(value: Node | Iterable[Any]) -> bool:
    return has_trait(value, Trait.USES_CHANCE)


def uses_any(kinds: tuple[type[Expr], ...], value: Node | Iterable[Any]) -> bool:
    """Whether one of these operations is in a value, or in a definition that it uses."""
    return any(
        isinstance(part, kinds)
        or (isinstance(part, Evaluate) and uses_any(kinds, part.function.value))
        for part in walk(value)
    )


def counters_in(value: Node) -> Iterator[Counter]:
    """Also those in the definitions that it uses."""
    for part in walk(value):
        if isinstance(part, CounterOf):
            yield part.counter
        elif isinstance(part, Evaluate):
            yield from counters_in(part.function.value)


def statements_of(rules: Rules) -> Iterator[Statement]:
    for routine in rules.routines:
        parts = walk((routine.heading, routine.body))
        yield from (part for part in parts if isinstance(part, Statement))


def source_zones(cards: Expr) -> list[Expr] | None:
    """The one zone that all these cards lie in, or each zone that it might be. None if unclear."""
    if isinstance(cards, Evaluate):
        return source_zones(cards.function.value)
    if isinstance(cards, Either):
        first, second = source_zones(cards.then), source_zones(cards.otherwise)
        return first + second if first and second else None
    for source in cards.operands(Role.PICKED_FROM):
        return source_zones(source)
    return [cards] if cards.type is Type.ZONE else None


def zones_of(cards: Expr, rules: Rules) -> frozenset[Zone]:
    if isinstance(cards, Map):
        cards = cards.each
    if isinstance(cards, CardsOfPlayers):
        return frozenset([cards.zone])
    inner = cards
    while picked_from := next(inner.operands(Role.PICKED_FROM), None):
        inner = picked_from
    if isinstance(inner, PileOf | PilesOf):
        return frozenset(inner.row.piles.values())
    found = source_zones(cards) or []
    zones = [place.zone for place in found if isinstance(place, ZoneOf)]
    return frozenset(zones if found and len(zones) == len(found) else rules.zones)


def card_moves(rules: Rules) -> Iterator[CardMove]:
    """Where the game's cards can travel."""
    for line in statements_of(rules):
        for to in line.operands(Role.ARRIVES):
            for role in (Role.LEAVES, Role.TOP_LEAVES):
                for source in (found for found in line.operands(role) if found is not to):
                    is_from_top = role is Role.TOP_LEAVES
                    yield CardMove(zones_of(source, rules), zones_of(to, rules), is_from_top)
        if isinstance(line, Create) and rules.unmade:
            yield CardMove(frozenset([rules.unmade]), zones_of(line.to, rules))
    for hand, pile in (routine.played for routine in rules.routines if routine.played):
        yield CardMove(frozenset([hand]), frozenset([pile]))
    for zone in rules.zones:
        if zone.refills_from:
            yield CardMove(frozenset([zone.refills_from]), frozenset([zone]))
