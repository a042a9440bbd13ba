"""Checks `whenever` rules, which run for as long as their test holds."""

from __future__ import annotations

from attrs import evolve

from rulesrun.check.card_blocks import Placed, faces_of_kind
from rulesrun.check.context import Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.routines import Routines
from rulesrun.check.standpoints import THIS, Standpoint, by_halves, is_among, place_of
from rulesrun.ir.declaring import Block, Expr
from rulesrun.ir.lists import Fixed, Join, ListOf
from rulesrun.ir.reading import zones_of
from rulesrun.ir.rules import HOLDS, Trigger
from rulesrun.ir.steps import GAME, Assign, Together
from rulesrun.ir.types import BOX, IT, IT_CARD, ME, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    Around,
    CardsIn,
    CardsOfPlayers,
    Constant,
    CurrentPlayer,
    OrFirstSeat,
    Owner,
    Read,
    Some,
    ZoneOf,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Value, walk

FROM_THE_CURRENT_PLAYER = Around(OrFirstSeat(CurrentPlayer()))


def check_whenever(placed: Placed, line: nodes.Whenever, routines: Routines) -> Trigger:
    expressions, span = routines.expressions, line.span
    context, usage, tests = expressions.context, Usage(), (*placed.tests, line.test)
    where = _bound(expressions, placed, line, Standpoint(Scope(usage=usage)))
    where = where.tested(expressions, tests, "`whenever`")
    if not line.article and (not placed.block or where.place):
        where = where.without_idle_me()
    article = f"{line.article.span.text} " if line.article else ""
    routine = routines.new(placed.titled(f"whenever {article}{line.test.span.text}"), line)
    body = routines.statements.block(line.body, evolve(where.scope, routine=routine, usage=Usage()))
    # The frame says which card it is about, for the message if rules never stop.
    cards = [one.variable for one in where.bindings if one.variable.type is Type.CARD]
    noted: Block = tuple(Assign(span, Read(IT_CARD), Read(card)) for card in cards[-1:])
    routine.body = (Together(span, NOBODY, where.for_all(span, (*noted, *body))),)
    condition = context.function(span, where.holds(), usage, IT)
    return Trigger(HOLDS, frozenset([GAME]), frozenset(), condition, routine, False)


def _bound(
    expressions: Expressions, placed: Placed, line: nodes.Whenever, where: Standpoint
) -> Standpoint:
    context, block, tests = expressions.context, placed.block, (*placed.tests, line.test)
    if block and not line.article and not place_of(THIS, tests):
        this = Variable(THIS, Type.CARD)
        return _owned(_each_card(expressions, where, this, block.faces, None), this)
    if block or not line.article:
        where = where.with_me(FROM_THE_CURRENT_PLAYER)
    if block:
        where = where.with_copies(expressions, block, tests, line.span)
    if not line.article:
        return where
    noun = _noun(line)
    if noun.key == "player":
        item = context.variable(noun, Type.PLAYER)
        where = where.with_item(item, FROM_THE_CURRENT_PLAYER)
        where = where if block else where.with_me(Read(item))
    else:
        item, faces = Variable(noun.text, Type.CARD, noun.span), faces_of_kind(context, noun)
        place = place_of(noun.key, tests) or place_of("it", tests)
        where = _each_card(expressions, where, item, faces, place)
        where = where if block else _owned(where, item)
    return evolve(where, scope=evolve(where.scope, it=Read(item)))


def _noun(line: nodes.Whenever) -> Name:
    start = (line.test.span.line, line.test.span.column)
    for part in walk(line.test):
        if isinstance(part, Name) and (part.span.line, part.span.column) == start:
            return part
    hint = "Name a kind of card, `card` or `player`: whenever a Creature's damage is at least 3"
    raise mistake("After `a` comes what this rule is about.", line.test.span, hint)


def _owned(where: Standpoint, card: Variable) -> Standpoint:
    """A card in a shared zone has no owner, so `me` is checked when it is used."""
    me = Variable("me", Type.PLAYER, may_be_absent=True)
    where = where.with_item(me, Owner(Read(card)))
    return evolve(where, scope=evolve(where.scope, me=Some(Read(me))))


def _each_card(
    expressions: Expressions,
    where: Standpoint,
    item: Variable,
    faces: frozenset[int],
    place: Value | None,
) -> Standpoint:
    """Those that lie face up, unless the rule says where to look."""
    context, rules = expressions.context, expressions.context.rules
    zones = [z for z in rules.zones[BOX + 1 :] if z.sight == "face up" and z is not rules.unmade]
    if place:
        pile = expressions.typed(place, Type.CARDS, evolve(where.scope, me=Read(ME)), "`is in`")
        zones = [zone for zone in rules.zones if zone in zones_of(pile, rules)]
    piles: list[Expr] = [
        CardsOfPlayers(zone, Fixed(tuple(range(rules.players)), Type.PLAYERS))
        if zone.is_personal
        else CardsIn(ZoneOf(zone, Constant(0)))
        for zone in zones
        if zone is not rules.unmade
    ]
    cards = by_halves(Join, piles or [ListOf((), Type.CARDS)])
    return where.with_item(item, cards, is_among(context, faces, Read(item)))
