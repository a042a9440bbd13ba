"""Checks `when` and `instead of` rules."""

from __future__ import annotations

from typing import Any, assert_never

from attrs import evolve

from rulesrun.check.context import Context, Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.routines import Routines
from rulesrun.check.rows import row_named
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rows import PilesOf
from rulesrun.ir.rules import Trigger
from rulesrun.ir.steps import GAME, TURN
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import IT, IT_CARD, ME, Type
from rulesrun.ir.values import YES, And, AtLeast, Constant, MaybeNobody, Read, Some, ZoneOf
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Value


def check_trigger(context: Context, declaration: nodes.Response, routines: Routines) -> Trigger:
    head, test, expressions = declaration.happening, declaration.test, routines.expressions
    happening = head.rule
    faces: frozenset[int] = frozenset()
    subjects: list[Any] = []
    scope = Scope(me=Read(ME))
    match head:
        case nodes.Draws():
            faces, scope = _faces(context, head.card), evolve(scope, it=Read(IT_CARD))
        case nodes.Enters() | nodes.Leaves():
            faces, subjects = _faces(context, head.card), _watched(expressions, head.zone)
            zone = subjects[0]
            scope = evolve(scope, it=Read(IT_CARD), me=scope.me if zone.is_personal else None)
        case nodes.Does() | nodes.Happens():
            happening, subjects = "does", expressions.lookup.routines_named(head.action)
            scope = evolve(scope, it=Read(IT), it_routines=frozenset(subjects))
            if isinstance(head, nodes.Happens) and any(one.kind == "event" for one in subjects):
                # An event may happen to nobody in particular, so `me` is checked when it is used.
                scope = evolve(scope, me=Some(MaybeNobody(Read(ME))))
        case nodes.Changes() | nodes.MineChanges():
            happening, counter = "changes", context.lookup(head.counter, Counter, "counter")
            subjects = [counter]
            if (counter.holder == "player") != isinstance(head, nodes.MineChanges):
                whose = "my " if counter.holder == "player" else ""
                hint = f"Write `when {whose}{counter.name} changes`."
                raise mistake(f"This is not how a rule names `{counter.name}`.", head.span, hint)
            it = Read(IT_CARD) if counter.holder == "card" else None
            scope = evolve(scope, me=scope.me if counter.holder == "player" else None, it=it)
        case nodes.Eliminated():
            subjects = [GAME]
        case nodes.TurnEdge():
            happening, subjects = head.edge.words, [TURN]
        case nodes.PhaseEdge():
            happening = head.edge.words
            subjects = [context.built_in_stretch(head.phase) or context.phase(head.phase)]
            scope = scope if head.phase.key == TURN else evolve(scope, me=None)
        case _:
            assert_never(head)
    is_instead = isinstance(declaration, nodes.Instead)
    wording = f"{'instead of' if is_instead else 'when'} {head.span.text}"
    routine = routines.new(wording, declaration)
    condition: Expr = YES
    usage = Usage()
    with context.recovering():
        if test:
            condition = expressions.typed(test, Type.TRUTH, evolve(scope, usage=usage), "`if`")
    if isinstance(head, nodes.Does):
        has_player = AtLeast(Read(ME), Constant(0))
        condition = And(has_player, condition)
    routine.body = routines.statements.block(declaration.body, evolve(scope, routine=routine))
    function = context.function(declaration.span, condition, usage, IT)
    return Trigger(happening, frozenset(subjects), faces, function, routine, is_instead)


def waits_for_a_call(context: Context, declaration: nodes.Response) -> bool:
    """Whether it is about an event whose values no call has shown yet."""
    head = declaration.happening
    if not isinstance(head, nodes.Does | nodes.Happens):
        return False
    event = context.routines.get(head.action.key)
    return event is not None and any(p.type is Type.NOTHING for p in event.parameters)


def _faces(context: Context, name: Name) -> frozenset[int]:
    if name.key in ("card", "cards"):
        return frozenset(range(len(context.rules.faces)))
    return frozenset(context.card_symbol(name).faces)


def _watched(expressions: Expressions, node: Value) -> list[Zone]:
    """A zone, a whole row, or one pile of it."""
    context = expressions.context
    piles = node.row if isinstance(node, nodes.Member) else node
    piles = piles.piles if isinstance(piles, nodes.QuantifiedPile) else piles
    name = piles.name if isinstance(piles, nodes.Property) else piles
    if not isinstance(name, Name) or not row_named(context, name):
        return [named_zone(context, node)]
    if isinstance(piles, nodes.Property) and not isinstance(piles.owner, nodes.Me):
        hint = f"Write `my {name.text}`: the rule holds for every player. For one pile, use `for`."
        raise mistake(f"This is not how a rule names `{name.text}`.", node.span, hint)
    match expressions.value(node if isinstance(node, nodes.Member) else piles, Scope(me=Read(ME))):
        case ZoneOf(zone=zone):
            return [zone]
        case PilesOf(row=row):
            return list(row.piles.values())
    hint = "Name the whole row, and end the line with `if its zone is ...`."
    raise mistake("Which pile this is must be known before the game starts.", node.span, hint)


def named_zone(context: Context, node: Value) -> Zone:
    name = node.name if isinstance(node, nodes.Property) else node
    is_mine = isinstance(node, nodes.Property) and isinstance(node.owner, nodes.Pronoun)
    if isinstance(name, Name):
        zone = context.lookup(name, Zone, "zone")
        if zone.is_personal == is_mine and (is_mine or name is node):
            return zone
        hint = f"Write `my {name.text}`: the rule holds for every player."
        hint = hint if zone.is_personal else f"Write just `{name.text}`."
        raise mistake(f"This is not how a rule names `{name.text}`.", node.span, hint)
    raise mistake("This must be a zone.", node.span, "Write `my ZONE`, or a shared zone's name.")
