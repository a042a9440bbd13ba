"""The meanings of library/raw.py."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from rulesrun.native import kinds, wasm
from rulesrun.native.kinds import BOOL, FLOAT, INT, NONE, Instance, ListOf, Type
from rulesrun.native.library import raw
from rulesrun.native.translate import values
from rulesrun.native.translate.body import Body
from rulesrun.native.translate.calls import SPECIAL
from rulesrun.native.translate.functions import invoke
from rulesrun.native.translate.values import Value, applied, instruction, number
from rulesrun.native.wasm import I32, I64, Code


def _short(value: Value) -> Code:
    return value.code if value.type.slot == I32 else (value.code, wasm.WRAP)


def _long(value: Value) -> Value:
    return applied(INT, wasm.EXTEND if value.type.slot == I32 else (), value)


def _does(body: Body, *code: Code) -> Value:
    return body.result(NONE, code)


def _load(opcode: bytes) -> Callable[..., Value]:
    return lambda body, place, offset: Value(
        INT, (_short(place), opcode + wasm.unsigned(offset.known)), place.pure
    )


def _store(opcode: bytes) -> Callable[..., Value]:
    return lambda body, place, offset, value: _does(
        body, _short(place), _long(value).code, opcode + wasm.unsigned(offset.known)
    )


def _like(body: Body, example: Value, place: Value) -> Value:
    code = _long(place).code if example.type.slot == I64 else _short(place)
    return Value(example.type, code, place.pure)


def _can_move(kind: Type) -> bool:
    return isinstance(kind, Instance | ListOf)


def _replace_references(body: Body, owner: Value, by: Value, extra: Value) -> Value:
    assert isinstance(owner.type, Instance)
    stores = []
    for field in body.types.fields(owner.type.cls).values():
        if _can_move(field.type):
            old = Value(field.type, values.load(field.type, owner.code, field.offset))
            stores.append(
                values.store(owner.code, field.offset, invoke(body, by.known, old, extra))
            )
    return _does(body, stores)


_MEANINGS: dict[Any, Callable[..., Value]] = {
    raw.load: _load(wasm.LOAD[I64]),
    raw.load_half: _load(wasm.LOAD_HALF),
    raw.store: _store(wasm.STORE[I64]),
    raw.store_half: _store(wasm.STORE_HALF),
    raw.copy_two_words: lambda body, to, source: _does(
        body, _short(to), _short(source), wasm.LOAD_PAIR + b"\0" + wasm.STORE_PAIR + b"\0"
    ),
    raw.move: lambda body, *operands: _does(body, *map(_short, operands), wasm.MOVE),
    raw.fill: lambda body, *operands: _does(body, *map(_short, operands), wasm.FILL),
    raw.top: lambda body: Value(INT, wasm.GET_TOP + wasm.EXTEND, True),
    raw.set_top: lambda body, address: _does(body, _short(address), wasm.SET_TOP),
    raw.trap: lambda body: _does(body, wasm.TRAP),
    raw.quotient: lambda body, a, b: Value(a.type, (a.code, b.code, instruction("div", a.type))),
    raw.remainder: lambda body, a, b: Value(INT, (a.code, b.code, instruction("rem", INT))),
    raw.root: lambda body, value: applied(FLOAT, instruction("sqrt", FLOAT), value),
    raw.leading_zeros: lambda body, value: applied(INT, instruction("clz", INT), value),
    raw.ones: lambda body, value: applied(INT, instruction("popcnt", INT), value),
    raw.address: lambda body, value: _long(value),
    raw.words: lambda body, place: Value(kinds.list_of(INT), _short(place), place.pure),
    raw.like: _like,
    raw.is_constant: lambda body, value: number(value.fixed, BOOL),
    raw.is_whole: lambda body, value: number(value.type in kinds.WHOLE, BOOL),
    raw.is_list: lambda body, value: number(isinstance(value.type, ListOf), BOOL),
    raw.can_move: lambda body, value: number(_can_move(value.type), BOOL),
    raw.size_of: lambda body, value: number(body.types.size(value.type.cls), INT),
    raw.is_stressed: lambda body: number(body.program.stressed, BOOL),
    raw.replace_references: _replace_references,
}


def _special(meaning: Callable[..., Value]) -> Callable[[Body, ast.Call, Type | None], Value]:
    return lambda body, node, expected: meaning(body, *map(body.value, node.args))


SPECIAL |= {function: _special(meaning) for function, meaning in _MEANINGS.items()}
