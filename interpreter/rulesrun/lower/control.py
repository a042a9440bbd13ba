"""The operations that lowering adds: calls into the engine, and what its questions answer."""

from collections.abc import Callable
from typing import Annotated

from rulesrun.engine.records import FREE
from rulesrun.ir import declaring as d
from rulesrun.ir.declaring import Expr, Role, Statement, Trait, operation
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ACTIONS_LEFT, TURN_NUMBER, Type, Variable
from rulesrun.ir.values import NOBODY, Constant, Read

Steps = list[Statement]
# A function of the engine's, which takes the machine first.
Engine = Callable[..., object]

# The rest of an action's frame.
STATUS = Variable("status", Type.NUMBER)
MODE = Variable("mode", Type.NUMBER)
HAS_FIRST = Variable("has first", Type.NUMBER)
LAPSED_AT = Variable("lapsed at", Type.NUMBER)

# Labels that only the engine looks for.
TOGETHER = "together"
AT_ONCE = "at once"
GAME_ENDING = "game ending"
TURN_ENDING = "turn ending"


@operation("{function}(m, {arguments})", traits=Trait.MAY_FAULT | Trait.IS_COSTLY)
class Result(Expr):
    function: Engine
    arguments: tuple[Expr, ...]
    type: Type


@operation("{function}(m, {arguments})")
class Do(Statement):
    function: Engine
    arguments: tuple[Expr, ...] = ()


@operation("{function}(m, {arguments})")
class Note(Statement):
    """Follows a secret, for which every name must be in the frame."""

    function: Engine
    arguments: tuple[Expr, ...]


@operation("m.keeps_secrets", Type.TRUTH)
class KeepsSecrets(Expr):
    pass


@operation("(len(m.trail) > 0)", Type.TRUTH)
class HasSecrets(Expr):
    pass


@operation("events.seat_set({players})", Type.NUMBER)
class SeatSet(Expr):
    players: d.Seats


@operation("if m.is_recording:\n    {function}(m, {arguments})")
class Tell(Statement):
    function: Engine
    arguments: tuple[Expr, ...] = ()


@operation("{function}(m, {arguments})\nreturn False")
class Yield(Statement):
    """Lets the engine change which routines are running."""

    function: Engine
    arguments: tuple[Expr, ...] = ()


@operation("return {function}(m, {arguments})")
class Pause(Statement):
    """The game may have to wait. A question can be asked afresh."""

    function: Engine
    arguments: tuple[Expr, ...] = ()
    is_question: bool = False


@operation()
class Enter(Statement):
    routine: Routine
    me: d.Player
    it: Expr = NOBODY
    arguments: tuple[Expr, ...] = ()
    mode: int = FREE


@operation("m.frames.pop()\nreturn False")
class Return(Statement):
    pass


@operation("m.steps_left -= {steps}")
class Charge(Statement):
    steps: int


@operation("m.reached[{mark}] = True")
class Reach(Statement):
    mark: int


@operation("values[{counter} + {player}] = {value}")
class SetBudget(Statement):
    player: d.Player
    value: d.Number
    counter: int = ACTIONS_LEFT


@operation("values[{counter} + {player}]", Type.NUMBER)
class Budget(Expr):
    player: d.Player
    counter: int = ACTIONS_LEFT


@operation("o{action}(m, {player}, -1, -1, 0)", Type.NUMBERS, Trait.MAY_FAULT | Trait.IS_WIDE)
class OptionsOf(Expr):
    """Of an action that needs no card, leaving aside the budget."""

    action: int
    player: d.Player


@operation("values[{slot}] = {value}")
class Store(Statement):
    slot: d.Number
    value: Expr


@operation("if m.is_recording:\n    counters.tell(m, {slot}, {value})\nvalues[{slot}] = {value}")
class StoreOpenly(Statement):
    slot: Annotated[d.Number, Role.FIRST]
    value: Annotated[Expr, Role.FIRST]


@operation(f"glimpses.show_counter(m, {{slot}})\n{StoreOpenly.code}")
class StoreOnCard(Statement):
    slot: Annotated[d.Number, Role.FIRST]
    value: Annotated[Expr, Role.FIRST]


@operation("m.turn = {player}\nvalues[{counter}] += 1")
class BeginTurn(Statement):
    player: d.Player
    counter: int = TURN_NUMBER


@operation("len(m.outer_turns)", Type.NUMBER)
class TurnDepth(Expr):
    pass


@operation("m.last_actor = {player}")
class SetLastActor(Statement):
    player: d.Player


@operation("frame", Type.EVENT)
class ThisFrame(Expr):
    pass


@operation("(len(m.frames) - 1)", Type.EVENT)
class ThisAction(Expr):
    pass


@operation("m.answer")
class Answer(Expr):
    type: Type


@operation("(m.answer & options.ITEM)")
class AnsweredItem(Expr):
    type: Type


@operation("(m.answer >= 0)", Type.TRUTH)
class WasAnswered(Expr):
    pass


@operation("(m.answer != options.DECLINE)", Type.TRUTH)
class WasNotDeclined(Expr):
    pass


@operation("(len(m.waiting) > 0)", Type.TRUTH)
class HasWaiting(Expr):
    pass


@operation("(len(m.changes) > 0)", Type.TRUTH)
class HasChanges(Expr):
    pass


@operation("m.is_final_round", Type.TRUTH)
class IsFinalRound(Expr):
    pass


@operation("(m.is_final_round and not m.final_turns)", Type.TRUTH)
class IsFinalRoundOver(Expr):
    pass


@operation("{value:shown}", Type.NOTHING)
class Show(Expr):
    value: Expr


def numbers(*values: Expr | int) -> tuple[Expr, ...]:
    return tuple(value if isinstance(value, Expr) else Constant(value) for value in values)


def temporary(type: Type = Type.NUMBER) -> Read:
    return Read(Variable("", type))
