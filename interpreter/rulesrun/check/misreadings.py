"""Lines that have a meaning, but not the one that they seem to. They keep it, with a warning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulesrun.check import typed
from rulesrun.check.context import Scope
from rulesrun.check.model import Rules, Zone
from rulesrun.check.refills import cards_needed
from rulesrun.check.typed import ABSENT, Do, Expr, Statement, Type, source_zones, uses_any
from rulesrun.syntax import tree
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.habits import WHOLE_DECK
from rulesrun.syntax.tree import Command, Name, Node, Operation, Phrase, Property, wording_of

Finding = tuple[str, Span, str]
# Operations that leave some cards of a pile for the next time.
_TAKES_SOME = {"top", "first", "top_few", "position", "random"}
_TAKES_SOME |= {"with_highest", "with_lowest", "prefer"}


def compared_with_itself(
    test: Operation, scope: Scope, holds: Callable[[Type, Name], bool]
) -> Iterator[Finding]:
    """In `suit is its suit`, both sides are about the innermost item."""
    if not scope.subjects or test.operator not in ("is", "is_bound"):
        return
    *outer, item = scope.subjects
    sides = test.operands[0], test.operands[-1]
    owners = [set(_owners(side, item.type, holds)) for side in sides]
    left, right = (wording_of(side).removeprefix("its ") for side in sides)
    is_nested = any(subject.type is item.type for subject in outer)
    is_mixed = owners in ([{"it"}, {"implied"}], [{"implied"}, {"it"}])
    if (left == right and all(owners)) or (is_nested and is_mixed):
        yield (
            "Both sides of this are about one item: the one that the nearest `where` looks at.",
            test.span,
            "Give the other item a name. For example, with `define alike of c = the deck where "
            "value is c's value`, write `the deck where count of alike of it is 1`.",
        )


def _owners(node: Any, type: Type, holds: Callable[[Type, Name], bool]) -> Iterator[str]:
    """For each mention of the item looked at, whether it says `it` or leaves that implied."""
    if isinstance(node, Phrase) and node.words == "it":
        yield "it"
    elif isinstance(node, Name) and holds(type, node):
        yield "implied"
    elif isinstance(node, Property):
        yield from _owners(node.owner, type, holds)
    elif isinstance(node, Operation) and node.operator in ("binary", "minus", "group"):
        for operand in node.operands:
            yield from _owners(operand, type, holds)


def shared_unevenly(line: Command, steps: Sequence[Statement], rules: Rules) -> Iterator[Finding]:
    """A line with `each player` runs for one player after another, on what the last one left."""
    if line.verb not in ("move", "move_some", "deal") or rules.players == 1:
        return
    source = line.parts[0 if line.verb == "move" else 2]
    if not _is_of_each(source):
        if line.verb == "move" and not uses_any(_TAKES_SOME, steps, rules.functions):
            message = "This moves all these cards to each player in turn, so one gets them all."
            yield message, line.span, WHOLE_DECK
        return
    move = next(step for step in steps if isinstance(step, Do) and step.op != "refill")
    cards, zone = move.args[2:] if move.op == "take" else move.args[:2]
    is_to_a_neighbour = zone.op == "zone" and uses_any(
        {"left", "right", "next"}, zone, rules.functions
    )
    origins = source_zones(cards, rules.functions) or ()
    if is_to_a_neighbour and any(origin.args[0] is zone.args[0] for origin in origins):
        yield (
            "Players do this one after another, so they pass on cards that they have just got.",
            line.span,
            f"To pass all at once, write `pass each player's {zone.args[0].name} to the left`, or "
            "right. To pass only some, move those to a zone of their own and pass that.",
        )


def _is_of_each(node: Node) -> bool:
    return any(isinstance(part, tree.Quantified) for part in tree.walk(node))


def looks_without_refilling(rules: Rules) -> Iterator[Finding]:
    """A test or a definition finds nothing on an empty pile, though a step would refill it."""
    everything = [(routine.heading, routine.body) for routine in rules.routines]
    minded = _minded((everything, [function.value for function in rules.functions]))
    places = [(function.span, function.value, minded) for function in rules.functions]
    for lines in everything:
        minded = _minded(lines)
        for line in (part for part in typed.walk(lines) if isinstance(part, Statement)):
            is_said = isinstance(line, Do) and line.op == "say"
            places += [(line.span, v, minded) for v in typed.own_values(line) if not is_said]
    for span, value, minded in places:
        for part in (part for part in typed.walk(value) if isinstance(part, Expr)):
            if (need := cards_needed(part, rules)) and need[0].op == "zone":
                zone: Zone = need[0].args[0]
                pile = f"{'my' if zone.is_personal else 'the'} {zone.name}"
                if zone not in minded:
                    yield (
                        f"This only looks at `{zone.name}`, which won't refill for it when empty.",
                        span,
                        f"To refill it, name its cards in an earlier step, like `let next-card = "
                        f"the top of {pile}`. Or ask first whether `{pile} is empty`.",
                    )


def _minded(lines: Any) -> set[Zone]:
    """The zones that these lines refill, count, or ask about being empty."""
    piles = []
    for part in typed.walk(lines):
        if isinstance(part, Do | Expr) and part.op in ("refill", "not", "count", "is_any"):
            piles.append(part.args[0])
        elif isinstance(part, Expr) and part.op == "equal" and part.args[1].args == (ABSENT,):
            piles.append(part.args[0].args[0] if part.args[0].op in _TAKES_SOME else None)
    piles = [p.args[0] if p.op == "cards" else p for p in piles if isinstance(p, Expr)]
    return {pile.args[0] for pile in piles if pile.op == "zone"}
