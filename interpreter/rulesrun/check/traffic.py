"""Where a game's cards can travel, as far as its rules show without being played."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from rulesrun.check.model import Rules, Zone
from rulesrun.check.typed import Choose, Do, Draw, Expr, Statement, source_zones, walk


@frozen
class CardMove:
    """Where a zone can't be told from the rules, every zone is listed."""

    sources: frozenset[Zone]
    to: frozenset[Zone]
    is_from_top: bool = False


def statements_of(rules: Rules) -> Iterator[Statement]:
    for routine in rules.routines:
        yield from (
            part for part in walk((routine.heading, routine.body)) if isinstance(part, Statement)
        )


def zones_of(cards: Expr, rules: Rules) -> frozenset[Zone]:
    if cards.op == "map":
        cards = cards.args[2]
    if cards.op == "cards_of_players":
        return frozenset(zone for zone in rules.zones if zone.base == cards.args[0])
    found = source_zones(cards, rules.functions)
    if found is None or any(zone.op != "zone" for zone in found):
        return frozenset(rules.zones)
    return frozenset(zone.args[0] for zone in found)


def card_moves(rules: Rules) -> Iterator[CardMove]:
    def route(source: Expr, to: Expr, is_from_top: bool = False) -> CardMove:
        return CardMove(zones_of(source, rules), zones_of(to, rules), is_from_top)

    for line in statements_of(rules):
        if isinstance(line, Draw):
            yield route(line.source, line.into, is_from_top=True)
        elif isinstance(line, Choose) and line.into:
            yield route(line.source, line.into)
        elif isinstance(line, Do) and line.op in ("take", "deal"):
            yield route(line.args[2], line.args[3], is_from_top=True)
        elif isinstance(line, Do) and line.op in (
            "move",
            "move_in_order",
            "move_openly",
            "move_under",
            "insert",
        ):
            yield route(*line.args[:2])
        elif isinstance(line, Do) and line.op in ("swap_zones", "swap_cards"):
            yield from (route(*line.args), route(*reversed(line.args)))
    for source, to in (routine.played for routine in rules.routines if routine.played):
        yield CardMove(frozenset([source]), frozenset([to]))
    for zone in rules.zones:
        if zone.refills_from:
            yield CardMove(frozenset([zone.refills_from]), frozenset([zone]))
