"""Expands `take turns` and `each player at once` into the IR."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulesrun.check import typed
from rulesrun.check.typed import (
    GAME,
    NO,
    TURN,
    TURNS,
    Assign,
    Block,
    Do,
    Expr,
    ForEach,
    If,
    Labelled,
    Leave,
    Type,
    While,
    make,
)
from rulesrun.lower.independence import are_independent
from rulesrun.lower.ir import ANSWER, Steps, Suspend, evaluate, temporary, truth
from rulesrun.runtime.program import AT_ONCE
from rulesrun.syntax.diagnostics import Span

if TYPE_CHECKING:
    from rulesrun.lower.expand import Expander


def expand_at_once(expander: Expander, line: typed.AtOnce) -> Steps:
    span, plan, chance = line.span, temporary(), temporary()
    seats, streams = (make("item", Type.NUMBERS, plan, index) for index in (0, 1))
    one_seat = (
        Do(span, "set_chance", (make("item", Type.NUMBER, streams, line.player.value),)),
        *expander.block(line.body),
        Suspend(span, "seat_done"),
    )
    return [
        Suspend(span, "all_decide", (line.players, are_independent(line, expander.rules))),
        Assign(span, plan, ANSWER),
        Assign(span, chance, make("chance", Type.NOTHING)),
        Labelled(span, AT_ONCE, (ForEach(span, line.player, seats, one_seat),)),
        Do(span, "set_chance", (chance,)),
        Suspend(span, "leave_if_due"),
    ]


def expand_turns(expander: Expander, line: typed.Turns) -> Steps:
    span, me = line.span, line.player.value
    # An extra turn does not move the regular order on.
    regular = temporary(Type.PLAYER)
    pause: Steps = []
    if expander.is_for_tests:
        handed_over = (Assign(span, me, ANSWER), Assign(span, regular, ANSWER))
        pause = [
            Suspend(span, "at_turn", (me,)),
            If(span, truth("equal", me, ANSWER), (), handed_over),
        ]
    body = [
        *expander.charge(span, line.body),
        *expander.fire("starts", TURN, me),
        *expander.block(line.body),
    ]
    move_on = (
        Assign(span, regular, make("next_turn", Type.PLAYER, regular)),
        Assign(span, me, regular),
    )
    turn = (
        *pause,
        Do(span, "begin_turn", (me,)),
        *expander.labelled(span, TURN, body),
        *expander.ending(span, TURN, me),
        Do(span, "end_turn", (me,)),
        *expander.check_endings(span),
        *_check_final_round(expander, span, me),
        Assign(span, me, make("take_extra_turn", Type.PLAYER)),
        If(span, truth("less_than", me, 0), move_on),
        *_check_final_round_over(expander, span),
    )
    goes_on = truth("at_least", me, 0)
    if line.until is not NO:
        goes_on = truth("and", goes_on, truth("not", line.until))
    return [
        Assign(span, regular, make("first_turn", Type.PLAYER, line.first)),
        Assign(span, me, regular),
        Labelled(span, TURNS, (While(span, goes_on, turn),)),
        Suspend(span, "end_turns"),
        *expander.fire_waiting(span),
    ]


def _check_final_round(expander: Expander, span: Span, me: Expr) -> Steps:
    otherwise: Block = ()
    for rule in reversed(expander.rules.final_rounds):
        otherwise = (
            If(rule.span, evaluate(rule), (Do(rule.span, "begin_final_round"),), otherwise),
        )
    count = (Do(span, "count_final_turn", (me,)),)
    return [If(span, truth("is_final_round"), count, otherwise)] if otherwise else []


def _check_final_round_over(expander: Expander, span: Span) -> Steps:
    if not expander.rules.final_rounds:
        return []
    return [If(span, truth("is_final_round_over"), (Leave(span, GAME),))]
