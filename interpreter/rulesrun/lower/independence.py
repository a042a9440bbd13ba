"""Proves that in an `each player at once`, no seat's block can affect another's."""

from __future__ import annotations

from rulesrun.check import typed
from rulesrun.check.model import Rules
from rulesrun.check.typed import (
    ME,
    Assign,
    AtOnce,
    Choose,
    Do,
    Expr,
    Statement,
    Variable,
    source_zones,
    walk,
)

_STATEMENTS = (
    Assign,
    Choose,
    Do,
    typed.If,
    typed.ForEach,
    typed.While,
    typed.Labelled,
    typed.Confirm,
)
_MOVES = ("move", "move_in_order")
# These see more of the table than the zones and counters that they name, or use chance.
_WIDE = ("owner", "every_card", "cards_of_players", "can", "random", "of_event")


def are_independent(block: AtOnce, rules: Rules) -> bool:
    """True only if each seat touches nothing but its own things, what nobody changes, and shared
    zones that it only adds to."""
    if any(trigger.faces or trigger.happening == "changes" for trigger in rules.triggers):
        return False
    lines = [part for part in walk(block.body) if isinstance(part, Statement)]
    changed: list[Expr] = []
    added_to: list[Expr] = []
    for line in lines:
        if not isinstance(line, _STATEMENTS) or (isinstance(line, Do) and line.op not in _MOVES):
            return False
        if isinstance(line, Assign) and line.target.op == "variable":
            # A name given outside the block is shared between the seats.
            if line.target.args[0].is_settable and line.target.args[0].line < block.span.line:
                return False
        elif isinstance(line, Assign):
            changed.append(line.target)
        elif route := _route(line):
            sources = source_zones(route[0], rules.functions)
            if not sources:
                return False
            changed += sources
            added_to.append(route[1])
        if isinstance(line, Choose | typed.Confirm):
            asked = line.chooser if isinstance(line, Choose) else line.player
            if asked.args[0] is not block.player:
                return False
    if any(place.op not in ("zone", "counter") for place in (*changed, *added_to)):
        return False
    shared = [place for place in added_to if place.op == "zone" and not place.args[0].is_personal]
    own = [place for place in (*changed, *added_to) if place not in shared]
    things = {place.args[0] for place in (*changed, *added_to)}
    values = [value for line in lines for value in typed.own_values(line) if value not in shared]
    return all(_is_of(place, block.player) for place in own) and all(
        _reads_only_own(value, block.player, things, rules) for value in values
    )


def _route(line: Statement) -> tuple[Expr, Expr] | None:
    """The cards that a line moves, and where to."""
    if isinstance(line, Do):
        return line.args[0], line.args[1]
    return (line.source, line.into) if isinstance(line, Choose) and line.into else None


def _is_of(place: Expr, player: Variable | None) -> bool:
    owner = place.args[1]
    return bool(owner.op == "variable" and owner.args[0] is player)


def _reads_only_own(value: Expr, me: Variable | None, changed: set[object], rules: Rules) -> bool:
    for part in (part for part in walk(value) if isinstance(part, Expr)):
        if part.op in _WIDE:
            return False
        if part.op in ("zone", "counter") and part.args[0] in changed and not _is_of(part, me):
            return False
        if part.op == "call":
            inner = ME if _is_of(part, me) else None
            if not _reads_only_own(rules.functions[part.args[0]].value, inner, changed, rules):
                return False
        elif part.op == "variable" and part.type is typed.Type.ZONE:
            return False
    return True
