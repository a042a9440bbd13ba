"""The IR: Do, Assign, If, While, ForEach, Labelled and Leave from check.typed, and these two.

Its values are integers and bounded lists of integers, and its operations are the closed set in
operations.py, so another back end needs only those and the runtime.
"""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulesrun.check.model import ACTIONS_LEFT, Function
from rulesrun.check.typed import NOBODY, Expr, Statement, Type, Variable, make


@frozen(eq=False)
class Suspend(Statement):
    """Hands control to the runtime, which may run another routine or wait for a player."""

    op: str
    args: tuple[Any, ...] = ()


@frozen(eq=False)
class Return(Statement):
    pass


# An action's frame: see runtime/program.py.
STATUS = Variable("status", Type.NUMBER)
MODE = Variable("mode", Type.NUMBER)
GIVEN = Variable("given", Type.NUMBER)

ANSWER = make("answer", Type.NUMBER)
WAS_ANSWERED = make("was_answered", Type.TRUTH)
Steps = list[Statement]


def truth(op: str, *args: Any) -> Expr:
    return make(op, Type.TRUTH, *args)


def temporary(type: Type = Type.NUMBER) -> Expr:
    return Variable("", type).value


def actions_left(player: Expr) -> Expr:
    return make("value_at", Type.NUMBER, ACTIONS_LEFT, player)


def evaluate(function: Function, me: Expr = NOBODY, *given: Expr) -> Expr:
    return make("call", function.value.type, function.id, me, *given)
