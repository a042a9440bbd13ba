"""Translates functions and all that they can reach."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import FunctionType

from rulesrun.native import kinds, layout, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.image import Image
from rulesrun.native.library import memory
from rulesrun.native.translate import (  # noqa: F401 - Importing them registers their handlers.
    functions,
    intrinsics,
    standard,
    statements,
    values,
)
from rulesrun.native.translate.body import Program
from rulesrun.native.translate.source import Sources
from rulesrun.native.wasm import I32, VOID, Block, Call, Code, Function, Local


def translate(
    entries: Sequence[FunctionType],
    constants: Sequence[object],
    sources: Mapping[str, str],
    stressed: bool = False,
) -> bytes:
    """A module whose `run(heap, top, which)` calls an entry, and gives 1 unless it raised a Fault.

    The arguments are words at `heap`, memory is free from `top`, and the result goes to RESULT.
    """
    types = kinds.Types(constants)
    program = Program(types, Image.of_constants(types), Sources(sources), stressed)
    entry = _entry(program, entries)
    table = _table(program)
    _spread_raising([*program.indirect.values(), *[u.function for u in program.units.values()]])
    return wasm.module(entry, table, layout.STATIC, bytes(program.static.data), layout.MOST_BYTES)


def _entry(program: Program, entries: Sequence[FunctionType]) -> Function:
    begin = program.sources.definition(memory.begin)  # type: ignore[arg-type]
    heap, top, which = Local(I32), Local(I32), Local(I32)
    code: list[Code] = [
        (top.get, wasm.SET_TOP, wasm.i32(0), wasm.SET_FAULTED),
        values.store(wasm.i32(0), layout.HEAP, values.Value(kinds.INT, (heap.get, wasm.EXTEND))),
        Call(functions.unit_for(program, begin, [], kinds.NONE, {}, {}).function),
    ]
    for number, function in enumerate(entries):
        code += which.get, wasm.i32(number), wasm.OPS[I32]["eq"]
        code.append(Block(None, _call(program, function, heap), VOID, wasm.IF))
    return Function("run", [heap, top, which], I32, (code, wasm.i32(1)))


def _call(program: Program, function: FunctionType, heap: Local) -> Code:
    definition = program.sources.definition(function)
    types, result = functions.signature(program, definition)
    main = functions.unit_for(program, definition, types, result, {}, {})
    stored = [kind for kind in types if kind.slot != VOID]
    arguments = [values.load(kind, heap.get, n * layout.WORD) for n, kind in enumerate(stored)]
    call: Code = arguments, Call(main.function)
    if result.slot == VOID:
        return call
    return values.store(wasm.i32(0), layout.RESULT, values.Value(result, call))


def _table(program: Program) -> list[Function | None]:
    """Translates what was put off, and the held functions of each signature that is called."""
    held: dict[int, Function] = {}
    while True:
        while program.put_off:
            functions.translate(program, program.put_off.pop())
        due = [
            (function, kind, place)
            for (function, kind), place in program.static.functions.items()
            if kind in program.indirect and place not in held
        ]
        if not due:
            return [held.get(place) for place in range(len(program.static.functions) + 1)]
        for function, kind, place in due:
            if not isinstance(function, FunctionType):
                raise Refusal(f"{function} is not a plain function")
            definition = program.sources.definition(function)
            if len(definition.parameters) != len(kind.parameters):
                raise Refusal(f"this is not a {kind}", definition.file, definition.node.lineno)
            unit = functions.unit_for(program, definition, kind.parameters, kind.result, {}, {})
            held[place] = unit.function
            program.indirect[kind].unguarded_calls.add(unit.function)


def _spread_raising(everything: list[Function]) -> None:
    callers: dict[Function, list[Function]] = {}
    for function in everything:
        for callee in function.unguarded_calls:
            callers.setdefault(callee, []).append(function)
    raising = [function for function in everything if function.raises]
    for function in raising:
        for caller in callers.get(function, ()):
            if not caller.raises:
                caller.raises = True
                raising.append(caller)
