"""A translated expression, and the ways to combine those that need no more context."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import define

from rulesrun.native import wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import BOOL, FLOAT, NONE, UNSIGNED, ListOf, Only, Type
from rulesrun.native.layout import HEADER, ITEMS, LENGTH
from rulesrun.native.wasm import F64, I32, I64, OPS, VOID, Block, Code, Jump, Label

VARIES: Any = object()


@define(eq=False)
class Value:
    type: Type
    code: Code
    pure: bool = False  # Leaving it out would change nothing.
    known: Any = VARIES
    stable: bool = False  # A constant, or a local that is given a value in one place only.
    name: str = ""  # Of the local that it reads.
    shape: Chain | Negation | After | None = None  # Lets a condition become jumps.

    @property
    def fixed(self) -> bool:
        return self.pure and self.known is not VARIES


@define
class Chain:
    """`or` if `decisive` is True, else `and`."""

    decisive: bool
    parts: Sequence[Value]


@define
class Negation:
    part: Value


@define
class After:
    setup: Code
    part: Value


NOTHING = Value(NONE, (), True, None, True)


def number(value: Any, kind: Type) -> Value:
    if kind is FLOAT:
        return Value(kind, wasm.f64(value), True, float(value), True)
    code = wasm.i32(value) if kind is BOOL else wasm.i64(value)
    return Value(kind, code, True, value, True)


def effects(value: Value) -> Code:
    if value.pure:
        return ()
    return value.code if value.type.slot == VOID else (value.code, wasm.DROP)


def after(setup: Code, value: Value) -> Value:
    if not setup:
        return value
    shape = After(setup, value) if value.shape else None
    return Value(value.type, (setup, value.code), False, value.known, shape=shape)


def in_order(*codes: Code) -> Code:
    """Empty if they all are."""
    return tuple(filter(None, codes))


def retyped(value: Value, kind: Type) -> Value:
    return Value(kind, value.code, value.pure, value.known, value.stable)


def applied(kind: Type, instruction: Code, *operands: Value) -> Value:
    code = [*[each.code for each in operands], instruction]
    return Value(kind, code, all(each.pure for each in operands))


def load(kind: Type, address: Code, offset: int) -> Code:
    return address, wasm.LOAD[kind.slot] + wasm.unsigned(offset)


def store(address: Code, offset: int, value: Value) -> Code:
    if value.type is BOOL:  # A whole word, so that a list of bools is also a list of ints.
        instruction = wasm.EXTEND + wasm.STORE[I64]
    elif value.type is NONE:
        instruction = wasm.ZERO[I64] + wasm.STORE[I64]
    else:
        instruction = wasm.STORE[value.type.slot]
    return address, value.code, instruction + wasm.unsigned(offset)


def short_length(items: Value) -> Code:
    """As an i32."""
    if items.fixed:
        return wasm.i32(len(items.known or ()))
    return items.code, wasm.LOAD[I32] + wasm.unsigned(LENGTH)


def item_address(items: Value, place: Code) -> Code:
    """`place` gives an i32."""
    scaled = place, wasm.i32(3) + OPS[I32]["shl"] + OPS[I32]["add"]
    if items.fixed:
        return items.code, wasm.i32(HEADER) + OPS[I32]["add"], scaled
    return items.code, wasm.LOAD[I32] + wasm.unsigned(ITEMS), scaled


def truth(value: Value) -> Value:
    kind = value.type
    if kind is BOOL:
        return value
    cls = getattr(kind, "cls", object)
    if hasattr(cls, "__bool__") or hasattr(cls, "__len__"):
        raise Refusal(f"{kind} has a truth of its own, which is not in the subset")
    if value.known is not VARIES or kind is NONE or isinstance(kind, Only):
        return after(effects(value), number(kind is not NONE and bool(value.known), BOOL))
    code = short_length(value) if isinstance(kind, ListOf) else value.code
    return Value(BOOL, (code, wasm.ZERO[kind.slot] + OPS[kind.slot]["ne"]), value.pure)


def negated(test: Value) -> Value:
    if test.known is not VARIES:
        return after(effects(test), number(not test.known, BOOL))
    shape = Negation(test) if test.shape else None
    return Value(BOOL, (test.code, wasm.NOT), test.pure, shape=shape)


def chained(decisive: bool, tests: Sequence[Value]) -> Value:
    """Only the last of the tests may be known to be decisive."""
    parts = [each for each in tests if not (each.fixed and each.known != decisive)]
    if len(parts) < 2:
        return parts[0] if parts else number(not decisive, BOOL)
    pure, known = all(each.pure for each in parts), parts[-1].known
    if known == decisive and pure:
        return number(decisive, BOOL)
    code = parts[-1].code
    for part in reversed(parts[:-1]):
        code = branch(negated(part) if decisive else part, code, wasm.i32(decisive), I32)
    known = known if known == decisive else VARIES
    return Value(BOOL, code, pure, known, shape=Chain(decisive, parts))


def jump(test: Value, when: bool, label: Label) -> Code:
    shape = test.shape
    if test.known is not VARIES and not shape:
        return effects(test), Jump(label) if test.known == when else ()
    if shape is None:
        return test.code, () if when else wasm.NOT, Jump(label, True)
    if isinstance(shape, Negation):
        return jump(shape.part, not when, label)
    if isinstance(shape, After):
        return shape.setup, jump(shape.part, when, label)
    if shape.decisive == when:
        return [jump(part, when, label) for part in shape.parts]
    past = Label()
    early = [jump(part, shape.decisive, past) for part in shape.parts[:-1]]
    return Block(past, (early, jump(shape.parts[-1], when, label)))


def branch(test: Value, then: Code, otherwise: Code = (), result: bytes = VOID) -> Code:
    if test.shape is None:
        arms = (then, wasm.ELSE, otherwise) if otherwise else then
        return test.code, Block(None, arms, result, wasm.IF)
    no, end = Label(), Label()
    if not otherwise:
        return Block(no, (jump(test, False, no), then))
    return Block(end, (Block(no, (jump(test, False, no), then, Jump(end))), otherwise), result)


def instruction(name: str, kind: Type) -> bytes:
    """The one of that name for the type, signed or unsigned as the type is."""
    table = OPS[kind.slot]
    if name in table or kind.slot == F64:
        return table[name]
    return table[name + ("_u" if kind is UNSIGNED else "_s")]
