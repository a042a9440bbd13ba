"""Finds rules that clear cards out of a hidden zone, such as laying down a finished set.

No real game leaves such cards lying there, so no imagined world may.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.ir.declaring import Expr, Trait, walk
from rulesrun.ir.effects import Move, Reveal, Say
from rulesrun.ir.glimpses import RevealPart
from rulesrun.ir.lists import Contains
from rulesrun.ir.rules import Rules, Trigger
from rulesrun.ir.steps import Assign, If
from rulesrun.ir.types import IT, IT_CARD, ME
from rulesrun.ir.values import (
    YES,
    And,
    CounterOf,
    CurrentPlayer,
    Evaluate,
    Function,
    Let,
    Players,
    Read,
    ZoneOf,
    is_variable,
)


def clearing_tests(rules: Rules) -> Iterator[tuple[int, Function]]:
    """For each such trigger: whether it would take this card out, if it had just come in."""
    made = 0
    for number, trigger in enumerate(rules.triggers):
        is_hidden = not trigger.is_instead and any(
            z in trigger.subjects and z.sight != "face up" for z in rules.zones
        )
        if trigger.happening == "enters" and is_hidden and (test := _clearing_test(trigger)):
            yield number, Function(len(rules.functions) + made, trigger.routine.span, test, IT)
            made += 1


def _clearing_test(trigger: Trigger) -> Expr | None:
    lines, named = list(trigger.routine.body), {}
    while lines and isinstance(line := lines[0], Assign) and isinstance(line.target, Read):
        named[line.target.variable] = line.value
        del lines[0]
    test: Expr = YES
    if len(lines) == 1 and isinstance(branch := lines[0], If) and not branch.otherwise:
        test, lines = branch.condition, list(branch.body)

    move = next((line for line in lines if not isinstance(line, Say | Reveal | RevealPart)), None)
    if (
        not isinstance(move, Move)
        or not isinstance(move.to, ZoneOf)
        or move.to.zone in trigger.subjects
    ):
        return None
    test = And(test, Contains(move.cards, Read(IT_CARD)))
    for variable, value in reversed(named.items()):
        test = Let(variable, value, test)
    test = And(Evaluate(trigger.condition, Read(ME), Read(IT_CARD)), test)
    return test if _reads_only_the_zone(test, trigger) else None


def _is_own(place: object, trigger: Trigger) -> bool:
    if not isinstance(place, ZoneOf) or place.zone not in trigger.subjects:
        return False
    return not place.zone.is_personal or is_variable(place.owner, ME)


def _reads_only_the_zone(test: Expr, trigger: Trigger) -> bool:
    for part in walk(test):
        is_elsewhere = isinstance(part, ZoneOf) and not _is_own(part, trigger)
        if is_elsewhere or isinstance(part, CounterOf | CurrentPlayer | Players):
            return False
        if part.traits & (Trait.IS_WIDE | Trait.USES_CHANCE):
            return False
        if isinstance(part, Evaluate) and not _reads_only_the_zone(part.function.value, trigger):
            return False
    return True
