"""Checks `when` and `instead of` rules."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulesrun.check.context import Context, Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.routines import Routines
from rulesrun.check.statements import Statements
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rules import Trigger
from rulesrun.ir.steps import GAME, TURN
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import IT, IT_CARD, ME, Type
from rulesrun.ir.values import YES, And, AtLeast, Constant, MaybeNobody, Read, Some
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Declaration, Name, Node, Phrase, Property


def check_trigger(
    context: Context,
    declaration: Declaration,
    expressions: Expressions,
    statements: Statements,
    routines: Routines,
) -> Trigger:
    head, test = declaration.parts
    happening, parts = head.words, head.parts
    faces: frozenset[int] = frozenset()
    subjects: list[Any] = []
    scope = Scope(me=Read(ME))
    if happening in ("enters", "leaves", "draws"):
        faces = _faces(context, parts[0])
        scope = evolve(scope, it=Read(IT_CARD))
        if happening != "draws":
            subjects = [zone := named_zone(context, parts[1])]
            scope = scope if zone.is_personal else evolve(scope, me=None)
    elif happening in ("does", "happens"):
        happening, subjects = "does", expressions.lookup.routines_named(parts[0])
        scope = evolve(scope, it=Read(IT), it_routines=frozenset(subjects))
    elif happening.endswith("changes"):
        happening, counter = "changes", context.lookup(parts[0], Counter, "counter")
        subjects = [counter]
        if (counter.holder == "player") != (head.words == "mine_changes"):
            whose = "my " if counter.holder == "player" else ""
            hint = f"Write `when {whose}{counter.name} changes`."
            raise mistake(f"This is not how a rule names `{counter.name}`.", head.span, hint)
        it = Read(IT_CARD) if counter.holder == "card" else None
        scope = evolve(scope, me=scope.me if counter.holder == "player" else None, it=it)
    elif happening == "eliminated":
        subjects = [GAME]
    elif happening == "turn_edge":
        happening, subjects = parts[0].words, [TURN]
    else:
        name, edge = parts
        happening = edge.words
        subjects = [context.built_in_stretch(name) or context.phase(name)]
        scope = scope if name.key == TURN else evolve(scope, me=None)
    if head.words == "happens" and any(routine.kind == "event" for routine in subjects):
        # An event may happen to nobody in particular, so `me` is checked when it is used.
        scope = evolve(scope, me=Some(MaybeNobody(Read(ME))))
    is_instead = declaration.kind == "instead"
    wording = f"{'instead of' if is_instead else 'when'} {head.span.text}"
    routine = routines.new(wording, declaration, declaration.kind)
    condition: Expr = YES
    usage = Usage()
    with context.recovering():
        if test:
            condition = expressions.typed(test, Type.TRUTH, evolve(scope, usage=usage), "`if`")
    if head.words == "does":
        has_player = AtLeast(Read(ME), Constant(0))
        condition = And(has_player, condition)
    routine.body = statements.block(declaration.body, evolve(scope, routine=routine))
    function = context.function(declaration.span, condition, usage, IT)
    return Trigger(happening, frozenset(subjects), faces, function, routine, is_instead)


def waits_for_a_call(context: Context, declaration: Declaration) -> bool:
    """Whether it is about an event whose values no call has shown yet."""
    head = declaration.parts[0]
    event = context.routines.get(head.parts[0].key) if head.words in ("does", "happens") else None
    return event is not None and any(p.type is Type.NOTHING for p in event.parameters)


def _faces(context: Context, name: Name) -> frozenset[int]:
    if name.key in ("card", "cards"):
        return frozenset(range(len(context.rules.faces)))
    return frozenset(context.card_symbol(name).faces)


def named_zone(context: Context, node: Node) -> Zone:
    name = node.name if isinstance(node, Property) else node
    is_mine = isinstance(node, Property) and isinstance(node.owner, Phrase)
    if isinstance(name, Name):
        zone = context.lookup(name, Zone, "zone")
        if zone.is_personal == is_mine and (is_mine or name is node):
            return zone
        hint = f"Write `my {name.text}`: the rule holds for every player."
        hint = hint if zone.is_personal else f"Write just `{name.text}`."
        raise mistake(f"This is not how a rule names `{name.text}`.", node.span, hint)
    raise mistake("This must be a zone.", node.span, "Write `my ZONE`, or a shared zone's name.")
