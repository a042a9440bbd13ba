"""Proves that in an `each player at once`, no seat's block can affect another's."""

from __future__ import annotations

from rulesrun.ir.declaring import Expr, Statement, Trait, walk
from rulesrun.ir.effects import OPENLY, Move
from rulesrun.ir.reading import source_zones
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import Assign, AtOnce, Choose, Confirm, ForEach, If, Labelled, While
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import CounterOf, Evaluate, Read, ZoneOf, is_variable

_UNDERSTOOD = (Assign, Choose, Confirm, ForEach, If, Labelled, Move, While)


def are_independent(block: AtOnce, rules: Rules) -> bool:
    """True only if each seat touches nothing but its own things, what nobody changes, and shared
    zones that it only adds to."""
    if any(trigger.faces or trigger.happening == "changes" for trigger in rules.triggers):
        return False
    lines = [part for part in walk(block.body) if isinstance(part, Statement)]
    changed: list[Expr] = []
    added_to: list[Expr] = []
    for line in lines:
        match line:
            case Move(manner=manner) if manner & OPENLY:
                return False
            case Assign(target=Read(variable=variable)):
                # A name given outside the block is shared between the seats.
                if variable.is_settable and variable.line < block.span.line:
                    return False
            case Assign():
                changed.append(line.target)
            case Choose(chooser=asked) | Confirm(player=asked) if not is_variable(
                asked, block.player
            ):
                return False
            case Move(cards=cards, to=to) | Choose(source=cards, into=Expr() as to):
                if not (sources := source_zones(cards)):
                    return False
                changed += sources
                added_to.append(to)
            case _ if not isinstance(line, _UNDERSTOOD):
                return False
    shared = [to for to in added_to if isinstance(to, ZoneOf) and not to.zone.is_personal]
    if not all(
        _is_of(place, block.player) for place in (*changed, *added_to) if place not in shared
    ):
        return False
    things = {_thing(place) for place in (*changed, *added_to)}
    values = [value for line in lines for value in line.operands() if value not in shared]
    return all(_reads_only_own(value, block.player, things) for value in values)


def _thing(place: object) -> Zone | Counter | None:
    if isinstance(place, ZoneOf):
        return place.zone
    return place.counter if isinstance(place, CounterOf) else None


def _is_of(place: object, player: Variable | None) -> bool:
    match place:
        case ZoneOf(owner=owner) | CounterOf(holder=owner) | Evaluate(me=owner):
            return is_variable(owner, player)
    return False


def _reads_only_own(value: Expr, me: Variable | None, changed: set[Zone | Counter | None]) -> bool:
    for part in walk(value):
        if part.traits & (Trait.IS_WIDE | Trait.USES_CHANCE):
            return False
        if _thing(part) and _thing(part) in changed and not _is_of(part, me):
            return False
        if isinstance(part, Evaluate):
            if not _reads_only_own(part.function.value, ME if _is_of(part, me) else None, changed):
                return False
        elif isinstance(part, Read) and part.type is Type.ZONE:
            return False
    return True
