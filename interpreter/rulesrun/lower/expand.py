"""Expands checked statements into those that have code or jump, with the rules they set off."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace

from rulesrun.engine import cards
from rulesrun.engine.records import FORCED, FREE
from rulesrun.ir.declaring import Block, Statement, Trait
from rulesrun.ir.effects import Eliminate, Move, Refill, Say, Shuffle, Take
from rulesrun.ir.lists import First, Frozen, Join, ListOf, Without
from rulesrun.ir.steps import (
    GAME,
    Assign,
    AtOnce,
    Call,
    Choose,
    Confirm,
    Draw,
    ForEach,
    If,
    Labelled,
    Leave,
    Offer,
    Together,
    Turns,
    While,
)
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import (
    NOBODY,
    AtLeast,
    Constant,
    CounterOf,
    Equal,
    MoreThan,
    Players,
    Read,
    Some,
    Subtract,
)
from rulesrun.lower.asking import expand_choose, expand_confirm, expand_offer
from rulesrun.lower.context import Context
from rulesrun.lower.control import TOGETHER, Enter, Result, Steps, temporary
from rulesrun.lower.sizes import blurring
from rulesrun.lower.turn_order import expand_at_once, expand_turns

# How many lines after a choice are looked at, to see what becomes of it.
_LOOK_AHEAD = 4


def expand(context: Context, statements: Sequence[Statement], is_followed: bool = False) -> Block:
    """With `is_followed`, they lie within a line whose secrets have been seen to as a whole."""
    steps: Steps = []
    keeper = context.keeper
    for index, line in enumerate(statements):
        steps += context.cover(line.span)
        if isinstance(line, Choose | Confirm | Offer | AtOnce) and context.is_in_a_phase:
            steps += context.settle(line.span)
        is_quiet = bool(keeper.secrets.kept) and keeper.secrets.is_quiet(line)
        if is_quiet and not is_followed:
            steps += keeper.before_quiet(line)
        if keeper.secrets.kept and (isinstance(line, Say) or not is_quiet):
            steps += keeper.before_telling(line)
        if isinstance(line, Choose):
            steps += expand_choose(context, line, statements[index + 1 : index + 1 + _LOOK_AHEAD])
        else:
            steps += _expand(context, line, is_quiet)
        steps += blurring(context, line)
    return tuple(steps)


def _expand(context: Context, line: Statement, is_quiet: bool) -> Steps:
    span, inner = line.span, functools.partial(expand, context, is_followed=is_quiet)
    match line:
        case Assign(target=CounterOf() as target) if context.triggers("changes", target.counter):
            return _watched_change(context, line, target)
        case If():
            body, otherwise = inner(line.body), inner(line.otherwise)
            return [If(span, line.condition, body, otherwise)]
        case ForEach():
            return [replace(line, body=(*context.charge(span, line.body), *inner(line.body)))]
        case While():
            body = (*context.charge(span, line.body), *inner(line.body))
            return [While(span, line.condition, (*body, *context.keeper.before_telling(line)))]
        case Labelled():
            return context.labelled(span, line.label, inner(line.body))
        case Together():
            block = Labelled(span, TOGETHER, inner(line.body))
            return [block, *context.fire_waiting(span, line.orderer)]
        case Call():
            me = (
                line.me.value if isinstance(line.me, Some) and not line.routine.uses_me else line.me
            )
            naming, values = context.keeper.handing_over(line)
            mode = FORCED if line.is_forced else FREE
            return [*naming, Enter(span, line.routine, me, NOBODY, values, mode)]
        case Move():
            line = replace(line, cards=Frozen(line.cards))
        case Offer():
            return expand_offer(context, line)
        case Confirm():
            return expand_confirm(context, line)
        case Draw():
            return _draw(context, line)
        case AtOnce():
            return expand_at_once(context, line, inner(line.body))
        case Turns():
            return expand_turns(context, line, inner(line.body))
        case Eliminate() if context.triggers("eliminated", GAME):
            before, player = temporary(Type.PLAYERS), temporary(Type.PLAYER)
            farewell = tuple(context.fire("eliminated", GAME, player))
            gone = ForEach(span, player.variable, Without(before, Players()), farewell)
            return [Assign(span, before, Players()), line, gone]
        case Shuffle() | Refill() if not line.traits & Trait.MOVES_CARDS:
            return [line, *context.show_tops(span)]
    return [line, *(context.fire_waiting(span) if line.traits & Trait.MOVES_CARDS else ())]


def _watched_change(context: Context, line: Assign, written: CounterOf) -> Steps:
    span, counter = line.span, written.counter
    whose, before = temporary(written.holder.type), temporary(written.type)
    target = CounterOf(counter, whose)
    me, it = (whose if counter.holder == kind else NOBODY for kind in ("player", "card"))
    return [
        Assign(span, whose, written.holder),
        Assign(span, before, target),
        Assign(span, target, line.value),
        If(span, Equal(before, target), (), tuple(context.fire("changes", counter, me, it))),
    ]


def _draw(context: Context, line: Draw) -> Steps:
    span = line.span
    if not context.has_card_triggers and line.variable is None:
        return [Take(span, line.count, line.name, line.source, line.to), *context.show_tops(span)]
    left, card, drawn, enough = temporary(), temporary(Type.CARD), temporary(Type.CARDS), object()
    drawing = Result(cards.draw, (line.player, line.name, line.source, line.to), Type.CARD)
    keep = Assign(span, drawn, Join(drawn, ListOf((card,), Type.CARDS)))
    one_more = (
        Assign(span, card, drawing),
        If(span, Equal(card, Constant(ABSENT)), (Leave(span, enough),)),
        *([If(span, AtLeast(card, Constant(0)), (keep,))] if line.variable else []),
        Assign(span, left, Subtract(left, Constant(1))),
        *context.fire_waiting(span),
    )
    steps = [
        Assign(span, left, line.count),
        Labelled(span, enough, (While(span, MoreThan(left, Constant(0)), one_more),)),
        *context.fire_waiting(span),
    ]
    if line.variable is None:
        return steps
    named = First(drawn, Constant(ABSENT, Type.CARD)) if line.variable.type is Type.CARD else drawn
    start = Assign(span, drawn, ListOf((), Type.CARDS))
    return [start, *steps, Assign(span, Read(line.variable), named)]
