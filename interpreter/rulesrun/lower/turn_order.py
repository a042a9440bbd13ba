"""Expands `take turns` and `each player at once`, given their expanded blocks."""

from __future__ import annotations

from rulesrun.engine import flow, turns
from rulesrun.ir.declaring import Block, Expr
from rulesrun.ir.effects import MY_NEXT_TURN, TURN_ENDS, ExtraTurn
from rulesrun.ir.steps import (
    GAME,
    TURN,
    TURNS,
    Assign,
    AtOnce,
    ForEach,
    If,
    Labelled,
    Leave,
    Turns,
    While,
)
from rulesrun.ir.types import Type
from rulesrun.ir.values import NO, And, AtLeast, Constant, Equal, Evaluate, LessThan, Not, Read
from rulesrun.lower.context import Context
from rulesrun.lower.control import (
    AT_ONCE,
    Answer,
    BeginTurn,
    Do,
    IsFinalRound,
    IsFinalRoundOver,
    Pause,
    Result,
    SetBudget,
    Steps,
    Tell,
    TurnDepth,
    Yield,
    numbers,
    temporary,
)
from rulesrun.lower.independence import are_independent
from rulesrun.syntax.diagnostics import Span


def expand_at_once(context: Context, line: AtOnce, body: Block) -> Steps:
    span, is_independent = line.span, are_independent(line, context.rules)
    one_seat = (Do(span, flow.begin_seat, (Read(line.player),)), *body, Pause(span, flow.seat_done))
    seats = temporary(Type.PLAYERS)
    return [
        Pause(span, flow.all_decide, numbers(line.players, int(is_independent))),
        Assign(span, seats, Result(flow.begin_at_once, (), Type.PLAYERS)),
        Labelled(span, AT_ONCE, (ForEach(span, line.player, seats, one_seat),)),
        Yield(span, flow.end_at_once),
    ]


def expand_turns(context: Context, line: Turns, body: Block) -> Steps:
    span, me = line.span, Read(line.player)
    # An extra turn does not move the regular order on.
    regular = temporary(Type.PLAYER)
    pause: Steps = []
    if context.is_for_tests:
        answer = Answer(Type.PLAYER)
        handed_over = (Assign(span, me, answer), Assign(span, regular, answer))
        pause = [Pause(span, flow.at_turn, (me,)), If(span, Equal(me, answer), (), handed_over)]
    whole = [*context.charge(span, line.body), *context.settle(span)]
    whole += [*context.fire("starts", TURN, me), *body]
    move_on: Block = (
        Assign(span, regular, Result(turns.next_turn, (regular,), Type.PLAYER)),
        Assign(span, me, regular),
    )
    if context.has(ExtraTurn):
        extra = Assign(span, me, Result(turns.take_extra_turn, (), Type.PLAYER))
        move_on = (extra, If(span, LessThan(me, Constant(0)), move_on))
    turn = (
        *pause,
        BeginTurn(span, me),
        Tell(span, turns.tell_turn),
        *context.wear_off(span, MY_NEXT_TURN, me),
        *context.labelled(span, TURN, whole),
        *context.ending(span, TURN, me),
        SetBudget(span, me, Constant(0)),
        *context.wear_off(span, TURN_ENDS, TurnDepth()),
        *context.check_endings(span),
        *_check_final_round(context, span, me),
        *move_on,
        *[If(span, IsFinalRoundOver(), (Leave(span, GAME),))] * bool(context.rules.final_rounds),
    )
    goes_on: Expr = AtLeast(me, Constant(0))
    if line.until is not NO:
        goes_on = And(goes_on, Not(line.until))
    return [
        Assign(span, regular, Result(turns.first_turn, (line.first,), Type.PLAYER)),
        Assign(span, me, regular),
        Labelled(span, TURNS, (While(span, goes_on, turn),)),
        Yield(span, turns.end_turns),
        *context.fire_waiting(span),
    ]


def _check_final_round(context: Context, span: Span, me: Expr) -> Steps:
    otherwise: Block = ()
    for rule in reversed(context.rules.final_rounds):
        begin = Do(rule.span, turns.begin_final_round)
        otherwise = (If(rule.span, Evaluate(rule), (begin,), otherwise),)
    count = (Do(span, turns.count_final_turn, (me,)),)
    return [If(span, IsFinalRound(), count, otherwise)] if otherwise else []
