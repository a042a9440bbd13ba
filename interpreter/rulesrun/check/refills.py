"""Makes a pile with `refills from` fill up before a step uses cards from its top."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.check.model import Rules
from rulesrun.check.typed import Do, Expr, Statement, Variable, constant, own_values, uses_chance
from rulesrun.syntax import editions

# Operations that pick from a list: those that take one item, and those that are told how deep.
_PICKS_ONE = ("top", "first", "random")
_PICKS_TO_DEPTH = ("top_few", "position")
# For operations that may skip some of their arguments: the one that they never skip.
_NEVER_SKIPPED = {"and": 0, "or": 0, "either": 1, "of_event": 0}


def with_refills(steps: list[Statement], rules: Rules, is_at_once: bool) -> list[Statement]:
    if rules.edition == editions.FIRST:
        return steps
    filled: list[Statement] = []
    for step in steps:
        for part in (part for value in own_values(step) for part in _sure_parts(value)):
            if (need := cards_needed(part, rules)) and not any(map(uses_chance, need)):
                is_shared = need[0].op == "zone" and not need[0].args[0].is_personal
                # Players who decide at once can't each shuffle a pile that they share.
                filled += [] if is_at_once and is_shared else [Do(step.span, "refill", need)]
        filled.append(step)
    return filled


def is_refill(step: Statement) -> bool:
    return isinstance(step, Do) and step.op == "refill"


def cards_needed(value: Expr, rules: Rules) -> tuple[Expr, Expr] | None:
    """If this picks from a zone that may refill: the zone, and how many cards it must hold."""
    if value.op not in (*_PICKS_ONE, *_PICKS_TO_DEPTH) or value.args[0].op != "cards":
        return None
    pile = value.args[0].args[0]
    if not any(zone.refills_from for zone in (pile.args[:1] if pile.op == "zone" else rules.zones)):
        return None
    return pile, value.args[1] if value.op in _PICKS_TO_DEPTH else constant(1)


def _sure_parts(value: Expr) -> Iterator[Expr]:
    """The parts that are worked out whatever happens, innermost first."""
    is_loop = len(value.args) > 1 and isinstance(value.args[0], Variable)
    sure = 1 if is_loop else _NEVER_SKIPPED.get(value.op)
    for index, arg in enumerate(value.args):
        if isinstance(arg, Expr) and sure in (None, index):
            yield from _sure_parts(arg)
    yield value
