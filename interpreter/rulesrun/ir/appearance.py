"""What the rules' use of their zones suggests about how to lay them out."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.declaring import Node, walk
from rulesrun.ir.lists import Top, WithHighest, WithLowest
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Choose
from rulesrun.ir.types import BOX
from rulesrun.ir.values import CardsIn, CardsOfPlayers, CounterOf, ZoneOf


def score_counter(rules: Rules) -> str | None:
    """The counter that is the score, if one is, so that it is shown only once."""
    value = rules.score.value if rules.score else None
    return value.counter.name if isinstance(value, CounterOf) else None


def piles(rules: Rules) -> list[str]:
    """The zones that the rules treat as stacks. Other face-up cards are spread out."""
    found = {rules.zones[BOX], *(zone.refills_from for zone in rules.zones)}
    found |= {routine.played[1] for routine in rules.routines if routine.played}
    for node in _nodes(rules):
        match node:
            case Top(items=CardsIn(place=ZoneOf(zone=zone))):
                found.add(zone)
    return [zone.name for zone in rules.zones if zone in found]


def rows(rules: Rules) -> list[str]:
    """Face-down zones that players pick from by place, so each card needs a place of its own."""
    found = set()
    for node in _nodes(rules):
        match node:
            case Choose(source=CardsIn(place=ZoneOf(zone=zone))):
                found.add(zone)
    return [zone.name for zone in rules.zones if zone in found and zone.sight == "hidden"]


def contests(rules: Rules) -> list[str]:
    """Players' face-up zones whose cards are ranked against each other, so belong together."""
    found = {
        node.items.zone
        for node in _nodes(rules)
        if isinstance(node, WithHighest | WithLowest) and isinstance(node.items, CardsOfPlayers)
    }
    return [zone.name for zone in rules.zones if zone in found and zone.sight == "face up"]


def _nodes(rules: Rules) -> Iterator[Node]:
    routines = [(r.body, r.heading, *r.details.values()) for r in rules.routines]
    return walk((routines, [function.value for function in rules.functions]))
