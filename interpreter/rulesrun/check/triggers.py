"""Checks `when` and `instead of` rules."""

from __future__ import annotations

from typing import Any, assert_never

from attrs import define, evolve, field

from rulesrun.check.card_blocks import CardBlock, Lasting, Placed, faces_of_kind
from rulesrun.check.context import Context, Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.routines import Routines
from rulesrun.check.rows import row_named
from rulesrun.check.standpoints import THIS, Standpoint, is_this
from rulesrun.check.whenever import FROM_THE_CURRENT_PLAYER, check_whenever
from rulesrun.ir.declaring import Expr
from rulesrun.ir.rows import PilesOf
from rulesrun.ir.rules import Trigger
from rulesrun.ir.steps import GAME, TURN, Routine
from rulesrun.ir.things import Counter, Zone
from rulesrun.ir.types import CARD, IT, IT_CARD, ME, Type, Variable
from rulesrun.ir.values import And, AtLeast, Constant, MaybeNobody, OfEvent, Read, Some, ZoneOf
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Value


@define
class _Moment:
    """What sets a rule off, and what its lines can then speak of."""

    happening: str
    scope: Scope
    subjects: list[Any] = field(factory=list)
    faces: frozenset[int] = frozenset()
    # The card that the first line calls `this`.
    this: Expr | None = None
    # Whether the first line says who `me` is.
    is_mine: bool = True


def check_trigger(context: Context, placed: Placed, routines: Routines) -> Trigger:
    line, expressions = placed.line, routines.expressions
    if isinstance(line, nodes.Whenever):
        return check_whenever(placed, line, routines)
    assert isinstance(line, nodes.Response)
    head, usage = line.happening, Usage()
    moment = _moment(expressions, head, placed.block)
    is_instead = isinstance(line, nodes.Instead)
    wording = f"{'instead of' if is_instead else 'when'} {head.span.text}"
    routine = routines.new(placed.titled(wording), line)
    where = _standpoint(expressions, placed, moment, usage)
    with context.recovering():
        tests = [*placed.tests, *filter(None, [line.test])]
        where = where.tested(expressions, tests, "`if`")
    condition = where.holds()
    if isinstance(head, nodes.Does):
        condition = And(AtLeast(Read(ME), Constant(0)), condition)
    scope = evolve(where.scope, routine=routine, usage=Usage())
    routine.body = where.run(line.span, routines.statements.block(line.body, scope), is_instead)
    function = context.function(line.span, condition, usage, IT)
    subjects = frozenset(moment.subjects)
    return Trigger(moment.happening, subjects, moment.faces, function, routine, is_instead)


def _standpoint(
    expressions: Expressions, placed: Placed, moment: _Moment, usage: Usage
) -> Standpoint:
    """A card's rule holds for the card that it is about, or else for each copy in play."""
    where = Standpoint(evolve(moment.scope, usage=usage))
    if moment.this:
        return where.with_item(Variable(THIS, Type.CARD), moment.this)
    if placed.block is None:
        return where
    line = placed.line
    assert isinstance(line, nodes.Response)
    tests = [*placed.tests, *filter(None, [line.test])]
    where = where if moment.is_mine else where.with_me(FROM_THE_CURRENT_PLAYER)
    where = where.with_copies(expressions, placed.block, tests, line.span)
    assert where.place
    return where if moment.is_mine else where.without_idle_me(otherwise=moment.scope.me)


def _moment(expressions: Expressions, head: nodes.Happening, block: CardBlock | None) -> _Moment:
    context = expressions.context
    moment = _Moment(head.rule, Scope(me=Read(ME)))
    scope = moment.scope
    match head:
        case nodes.Draws() | nodes.Enters() | nodes.Leaves():
            if block and is_this(head.card):
                moment.faces, moment.this = block.faces, Read(IT_CARD)
            else:
                moment.faces = faces_of_kind(context, head.card)
            if not isinstance(head, nodes.Draws):
                moment.subjects = _watched(expressions, head.zone)
                moment.is_mine = moment.subjects[0].is_personal
            scope = evolve(scope, it=Read(IT_CARD), me=scope.me if moment.is_mine else None)
        case nodes.Does() | nodes.Happens():
            moment.happening, moment.is_mine = "does", isinstance(head, nodes.Does)
            if block and is_this(head.action):
                moment.subjects = _played_with(context, block, head.action)
                moment.this = OfEvent(Read(IT), CARD)
            else:
                moment.subjects = expressions.lookup.routines_named(head.action)
            scope = evolve(scope, it=Read(IT), it_routines=frozenset(moment.subjects))
            if not moment.is_mine and any(one.kind == "event" for one in moment.subjects):
                # An event may happen to nobody in particular, so `me` is checked when it is used.
                scope = evolve(scope, me=Some(MaybeNobody(Read(ME))))
        case nodes.Changes() | nodes.MineChanges():
            counter = context.lookup(head.counter, Counter, "counter")
            moment.happening, moment.subjects = "changes", [counter]
            moment.is_mine = counter.holder == "player"
            if moment.is_mine != isinstance(head, nodes.MineChanges):
                hint = f"Write `when {'my ' * moment.is_mine}{counter.name} changes`."
                raise mistake(f"This is not how a rule names `{counter.name}`.", head.span, hint)
            it = Read(IT_CARD) if counter.holder == "card" else None
            scope = evolve(scope, me=scope.me if moment.is_mine else None, it=it)
        case nodes.Eliminated():
            moment.subjects = [GAME]
        case nodes.TurnEdge():
            moment.happening, moment.subjects = head.edge.words, [TURN]
        case nodes.PhaseEdge():
            moment.happening, moment.is_mine = head.edge.words, False
            moment.subjects = [context.built_in_stretch(head.phase) or context.phase(head.phase)]
            scope = scope if head.phase.key == TURN else evolve(scope, me=None)
        case _:
            assert_never(head)
    return evolve(moment, scope=scope)


def waits_for_a_call(context: Context, line: Lasting) -> bool:
    """Whether it is about an event whose values no call has shown yet."""
    head = line.happening if isinstance(line, nodes.Response) else None
    if not isinstance(head, nodes.Does | nodes.Happens):
        return False
    event = context.routines.get(head.action.key)
    return event is not None and any(p.type is Type.NOTHING for p in event.parameters)


def _played_with(context: Context, block: CardBlock, this: Name) -> list[Routine]:
    found = [routine for routine in context.rules.routines if routine.face in block.faces]
    if not found:
        hint = "Write what it does straight under the card, with no `when`."
        raise mistake(f"Nothing says how `{block.name.text}` is played.", this.span, hint)
    return found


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
