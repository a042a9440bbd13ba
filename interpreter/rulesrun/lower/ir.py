"""The IR: Do, Assign, If, While, ForEach, Labelled and Leave from check.typed, and these two.

Its values are integers and bounded lists of integers, and its operations are the closed set in
operations.py, so another back end needs only those and the runtime.
"""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulesrun.check.typed import Statement, Type, Variable, make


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
