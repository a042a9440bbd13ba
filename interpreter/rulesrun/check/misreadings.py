"""Lines that have a meaning, but not the one that they seem to. They keep it, with a warning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulesrun.check.context import Scope
from rulesrun.check.refills import cards_needed
from rulesrun.ir.declaring import Expr, Role, Statement, walk
from rulesrun.ir.effects import Refill, Say
from rulesrun.ir.lists import (
    Count,
    First,
    IsAny,
    Position,
    Prefer,
    Random,
    Top,
    TopFew,
    WithHighest,
    WithLowest,
)
from rulesrun.ir.reading import source_zones, uses_any
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Zone
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import CardsIn, Constant, Equal, Left, Next, Right, ZoneOf
from rulesrun.syntax import nodes, tree
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.habits import WHOLE_DECK
from rulesrun.syntax.tree import Name, Node, Value, wording_of

Finding = tuple[str, Span, str]
# Operations that leave some cards of a pile for the next time.
_TAKES_SOME = (Top, First, TopFew, Position, Random, WithHighest, WithLowest, Prefer)


def compared_with_itself(
    test: nodes.Condition, scope: Scope, holds: Callable[[Type, Name], bool]
) -> Iterator[Finding]:
    """In `suit is its suit`, both sides are about the innermost item."""
    if not scope.subjects or not isinstance(test, nodes.Is | nodes.IsBound):
        return
    *outer, item = scope.subjects
    sides = test.subject, test.last if isinstance(test, nodes.Is) else test.limit
    owners = [set(_owners(side, item.type, holds)) for side in sides]
    left, right = (wording_of(side).removeprefix("its ") for side in sides)
    is_nested = any(subject.type is item.type for subject in outer)
    is_mixed = owners in ([{"it"}, {"implied"}], [{"implied"}, {"it"}])
    if (left == right and all(owners)) or (is_nested and is_mixed):
        yield (
            "Both sides of this are about one item: the one that the nearest `where` looks at.",
            test.span,
            "Give the outer item a name, like `each c in my hand where the deck has a card where "
            "value is c's value`.",
        )


def second_where(node: nodes.Where) -> Iterator[Finding]:
    if isinstance(node.items, nodes.Where) and nodes.ends_with_has(node.items.test):
        yield (
            "This tests the items of the first list, not the cards after `has`.",
            node.test.span,
            "Put brackets around the inner part, like `my hand where (the pile has a card where "
            "value is 1)`. If it is about the first list, write `and` for this `where`.",
        )


def _owners(node: Value, type: Type, holds: Callable[[Type, Name], bool]) -> Iterator[str]:
    """For each mention of the item looked at, whether it says `it` or leaves that implied."""
    match node:
        case nodes.It():
            yield "it"
        case Name() if holds(type, node):
            yield "implied"
        case nodes.Property(owner=inner) | nodes.Minus(number=inner) | nodes.Group(inner=inner):
            yield from _owners(inner, type, holds)
        case nodes.Arithmetic(left=left, right=right) | nodes.Except(items=left, left_out=right):
            yield from _owners(left, type, holds)
            yield from _owners(right, type, holds)


def shared_unevenly(
    line: nodes.Effect, steps: Sequence[Statement], rules: Rules
) -> Iterator[Finding]:
    """A line with `each player` runs for one player after another, on what the last one left."""
    if not isinstance(line, nodes.Move | nodes.MoveSome | nodes.Deal) or rules.players == 1:
        return
    source = line.cards if isinstance(line, nodes.Move) else line.source
    if not _is_of_each(source):
        if isinstance(line, nodes.Move) and not uses_any(_TAKES_SOME, steps):
            message = "This moves all these cards to each player in turn, so one gets them all."
            yield message, line.span, WHOLE_DECK
        return
    sources = [cards for step in steps for cards in step.operands(Role.LEAVES, Role.TOP_LEAVES)]
    zone = next(place for step in steps for place in step.operands(Role.ARRIVES))
    if not isinstance(zone, ZoneOf) or not uses_any((Left, Right, Next), zone):
        return
    origins = (origin for cards in sources for origin in source_zones(cards) or ())
    if any(isinstance(origin, ZoneOf) and origin.zone is zone.zone for origin in origins):
        yield (
            "Players do this one after another, so they pass on cards that they have just got.",
            line.span,
            f"To pass all at once, write `pass each player's {zone.zone.name} to the left`, or "
            "right. To pass only some, move those to a zone of their own and pass that.",
        )


def _is_of_each(node: Node) -> bool:
    return any(isinstance(part, nodes.Quantified) for part in tree.walk(node))


def looks_without_refilling(rules: Rules) -> Iterator[Finding]:
    """A test or a definition finds nothing on an empty pile, though a step would refill it."""
    everything = [(routine.heading, routine.body) for routine in rules.routines]
    whole_game = everything, [function.value for function in rules.functions]
    places: list[tuple[Span, Expr, object]] = [
        (function.span, function.value, whole_game) for function in rules.functions
    ]
    for lines in everything:
        for line in (part for part in walk(lines) if isinstance(part, Statement)):
            places += [(line.span, v, lines) for v in line.operands() if not isinstance(line, Say)]
    # Few lines look at such a pile, so what their neighbours mind is found only for those.
    minded: dict[int, set[Zone]] = {}
    for span, value, nearby in places:
        for part in (part for part in walk(value) if isinstance(part, Expr)):
            if (need := cards_needed(part, rules)) and isinstance(need[0], ZoneOf):
                zone = need[0].zone
                pile = f"{'my' if zone.is_personal else 'the'} {zone.name}"
                if id(nearby) not in minded:
                    minded[id(nearby)] = _minded(nearby)
                if zone not in minded[id(nearby)]:
                    yield (
                        f"This only looks at `{zone.name}`, which won't refill for it when empty.",
                        span,
                        f"To refill it, name its cards in an earlier step, like `let next-card = "
                        f"the top of {pile}`. Or ask first whether `{pile} is empty`.",
                    )


def _minded(lines: Any) -> set[Zone]:
    """The zones that these lines refill, count, or ask about being empty."""
    piles: list[Expr] = []
    for part in walk(lines):
        match part:
            case Refill(pile=pile) | Count(items=pile) | IsAny(items=pile):
                piles.append(pile)
            case Equal(left=picked, right=Constant(value=value)) if value == ABSENT:
                piles += (
                    picked.operands(Role.PICKED_FROM) if isinstance(picked, _TAKES_SOME) else ()
                )
    places = (pile.place if isinstance(pile, CardsIn) else pile for pile in piles)
    return {place.zone for place in places if isinstance(place, ZoneOf)}
