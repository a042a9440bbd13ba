"""What the rules' use of their zones and cards suggests about how to lay them out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rulesrun.ir.combo_model import Column as Cells
from rulesrun.ir.declaring import Node, Role, Statement, walk
from rulesrun.ir.effects import Take
from rulesrun.ir.lists import Count, IsAny, Top, WithHighest, WithLowest
from rulesrun.ir.reading import zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import AtOnce, Choose, Draw
from rulesrun.ir.things import EITHER_WAY, Combos, Zone
from rulesrun.ir.types import BOX, Type
from rulesrun.ir.values import (
    Best,
    ByFace,
    CardsIn,
    CardsOfPlayers,
    Constant,
    CounterOf,
    Evaluate,
    Function,
    Matches,
    ZoneOf,
    is_variable,
)


def score_counter(rules: Rules) -> str | None:
    """The counter that is the score, if one is, so that it is shown only once."""
    value = rules.score.value if rules.score else None
    return value.counter.name if isinstance(value, CounterOf) else None


def piles(rules: Rules) -> list[str]:
    """The zones that the rules treat as stacks. Other face-up cards are spread out."""
    found = {rules.zones[BOX], *(zone.refills_from for zone in rules.zones)}
    looked_into = _looked_into(rules)
    in_play = {zone for zone in looked_into if zone.is_personal}
    found |= {routine.played[1] for routine in rules.routines if routine.played} - in_play
    for node in _nodes(rules):
        match node:
            case Top(items=CardsIn(place=ZoneOf(zone=zone))):
                found.add(zone)
    found = {zone for zone in found if zone and not zone.row} | _stacked_piles(rules, looked_into)
    return [zone.name for zone in rules.zones if zone in found]


def _looked_into(rules: Rules) -> set[Zone]:
    """The zones of which the rules want more than the top or the count."""
    found: set[Zone] = set()
    for node in _nodes(rules):
        if isinstance(node, Choose) or not isinstance(node, Top | Count | IsAny | Statement):
            for cards in (part for part in node.operands() if isinstance(part, CardsIn)):
                zones = zones_of(cards, rules)
                found |= zones if len({zone.row for zone in zones}) == 1 else set()
    return found


def _stacked_piles(rules: Rules, looked_into: set[Zone]) -> set[Zone]:
    """A row's piles are fanned out, unless they are hidden, or are shared piles for each suit or
    kind that are not looked into."""
    sorting = {zone for row in rules.rows if row.by_face for zone in row.piles.values()}
    shared = {zone for zone in sorting if not zone.is_personal and zone.sight != EITHER_WAY}
    hidden = {zone for zone in rules.zones if zone.row and zone.sight == "hidden"}
    return hidden | (shared - looked_into)


def picked_by_place(rules: Rules) -> list[str]:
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


def led(rules: Rules) -> list[str]:
    """The contests that players add to one after another, so that one card is led."""
    at_once = [node.body for node in _nodes(rules) if isinstance(node, AtOnce)]
    together = {zone.name for node in walk(at_once) for zone in _arrivals(node)}
    return [name for name in contests(rules) if name not in together]


def takes(rules: Rules) -> dict[str, str]:
    """The actions that ask nothing and take from the top of a shared zone, or that only
    turn cards out of a shared deck or back into it, with that zone."""
    found: dict[str, str] = {}
    for routine in rules.routines:
        if routine.kind == "action" and not routine.choices and not routine.played:
            for step in routine.body:
                match step:
                    case Take(source=ZoneOf(zone=source)) | Draw(source=ZoneOf(zone=source)):
                        if not source.is_personal and any(z.is_personal for z in _arrivals(step)):
                            found.setdefault(routine.name, source.name)
            if deck := _deck_turned(rules, routine.body):
                found.setdefault(routine.name, deck.name)
    return found


def _deck_turned(rules: Rules, steps: Sequence[Node]) -> Zone | None:
    ends = (Role.LEAVES, Role.TOP_LEAVES, Role.ARRIVES)
    places = (place for step in walk(steps) for place in step.operands(*ends))
    zones = {zone for place in places for zone in zones_of(place, rules)}
    decks = [zone for zone in zones if zone.sight == "hidden" and zone is not rules.zones[BOX]]
    is_simple = len(zones) == 2 and len(decks) == 1 and not any(z.is_personal for z in zones)
    return decks[0] if is_simple else None


def ranks(rules: Rules) -> Cells:
    """By face, the number that settles ties, that runs go by, or that cards are compared by."""
    tables = [combos.table for combos in rules.scoring_tables]
    found = [table.ties for table in tables]
    found += [term.running for t in tables for recipe in t.recipes for term in recipe.terms]
    ranked = [n.each for n in _nodes(rules) if isinstance(n, WithHighest | WithLowest)]
    found += _columns_read(rules, _with_definitions(ranked), Type.NUMBER)
    return next(filter(None, found), (None,) * len(rules.faces))


def hand_order(rules: Rules) -> list[str]:
    """Every card's name: by the suits that the rules care for, then by rank, then as listed."""
    rank = ranks(rules)
    suits = _columns_read(rules, _nodes(rules), Type.NAME)
    for table in (combos.table for combos in rules.scoring_tables if combos.table.mode != "single"):
        suits += [cells for recipe in table.recipes for term in recipe.terms for cells in term.same]
    # A column that only names the rank, like Ace for 1, is no suit.
    suits = [s for s in suits if not any(rank) or len({*zip(s, rank, strict=True)}) > len({*s})]
    columns = [*sorted(suits, key=lambda cells: len({*cells})), rank]
    decks = [*dict.fromkeys(face.deck for face in rules.faces)]

    def place(face: int) -> list[int]:
        return [decks.index(rules.faces[face].deck), *(cells[face] or 0 for cells in columns)]

    return [rules.faces[face].name for face in sorted(range(len(rules.faces)), key=place)]


def strength(rules: Rules) -> Function | None:
    """The definition that ranks the cards of a contest, unless it reads more than the card itself
    and the table's counters."""
    for node in _nodes(rules):
        match node:
            case WithHighest(items=CardsOfPlayers(), each=Evaluate(function=function) as each):
                counters = (n for n in _with_definitions([each]) if isinstance(n, CounterOf))
                if (
                    is_variable(each.given, node.item)
                    and function.value.type is Type.NUMBER
                    and not (function.zones_read or function.uses_me)
                    and all(read.counter.holder == "table" for read in counters)
                ):
                    return function
    return None


def meld_table(rules: Rules) -> Combos | None:
    """The table whose combos players pick out one by one, each card for one combo only."""
    sources = [node.source for node in _nodes(rules) if isinstance(node, Choose)]
    picked = (node.table for node in _with_definitions(sources) if isinstance(node, Matches))
    return next((c for c in picked if c.table.mode == "partition" and not c.table.reusable), None)


def showings(rules: Rules) -> dict[Combos, tuple[Zone, int]]:
    """For a table that values a zone which players fill by choosing so many cards: that zone, and
    the most that they choose."""
    found = {}
    for node in _nodes(rules):
        match node:
            case Best(table=table, cards=CardsIn(place=ZoneOf(zone=zone))) if zone.is_personal:
                fillers = [step for step in _nodes(rules) if zone in _arrivals(step)]
                counts = [step.most for step in fillers if isinstance(step, Choose)]
                sizes = [count.value for count in counts if isinstance(count, Constant)]
                if sizes and len(sizes) == len(fillers):
                    found[table] = zone, max(sizes)
    return found


def _arrivals(step: Node) -> list[Zone]:
    places = walk(list(step.operands(Role.ARRIVES)))
    return [place.zone for place in places if isinstance(place, ZoneOf)]


def _columns_read(rules: Rules, nodes: Iterable[Node], type: Type) -> list[Cells]:
    tables = dict.fromkeys(n.table for n in nodes if isinstance(n, ByFace) and n.type is type)
    return [
        column.values
        for table in tables
        for column in rules.columns.values()
        if column.type is type
        and all(cell in (None, read) for cell, read in zip(column.values, table, strict=False))
    ]


def _with_definitions(values: Sequence[Node]) -> Iterator[Node]:
    waiting, seen = [*values], set()
    while waiting:
        for node in walk(waiting.pop(0)):
            yield node
            if isinstance(node, Evaluate) and node.function not in seen:
                seen.add(node.function)
                waiting.append(node.function.value)


def _nodes(rules: Rules) -> Iterator[Node]:
    routines = [(r.body, r.heading, *r.details.values()) for r in rules.routines]
    return walk((routines, [function.value for function in rules.functions]))
