"""Translates functions as they are called, and inlines the small ones."""

from __future__ import annotations

import ast
import sys
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import NONE, Signature, Type
from rulesrun.native.translate import values
from rulesrun.native.translate.body import Body, Program, Unit, Widened
from rulesrun.native.translate.source import Definition
from rulesrun.native.translate.values import Value
from rulesrun.native.wasm import VOID, Block, Call, Code, Function, Local

# Sizes count the operations that are left after folding.
_TINY, _SMALL, _SMALL_IN_LOOP, _CROWDED = 6, 60, 100, 1500
_DEEPEST = 24


def signature(program: Program, definition: Definition) -> tuple[list[Type], Type]:
    function, types = definition.function, []
    try:
        for name in (*definition.parameters, "return"):
            if name in function.__annotations__:
                hint = function.__annotations__[name]
                types.append(program.types.written(hint, function.__globals__))
            elif name == "self":
                owner: Any = sys.modules[function.__module__]
                for part in function.__qualname__.split(".")[:-1]:
                    owner = getattr(owner, part)
                types.append(program.types.of(owner))
            else:
                raise Refusal(f"{function.__name__} has no annotation for {name}")
    except Refusal as refusal:
        refusal.place(definition.file, definition.node.lineno)
        raise
    return types[:-1], types[-1]


def unit_for(
    program: Program,
    definition: Definition,
    types: Sequence[Type],
    result: Type,
    bound: dict[Type, Type],
    fixed: Mapping[int, Value],
) -> Unit:
    key = definition, result, *types, *[(place, each.code) for place, each in fixed.items()]
    if key not in program.units:
        arguments, parameters = [], []
        for place, kind in enumerate(types):
            if place not in fixed and kind.slot != VOID:
                parameters.append(Local(kind.slot))
                arguments.append(Value(kind, parameters[-1].get))
            else:
                arguments.append(fixed.get(place) or Value(kind, ()))
        function = Function(definition.function.__qualname__, parameters, result.slot, ())
        unit = program.units[key] = Unit(definition, arguments, result, bound, function)
        if len(program.under_way) < _DEEPEST:
            translate(program, unit)
        else:
            program.put_off.append(unit)
    return program.units[key]


def translate(program: Program, unit: Unit) -> None:
    declared: dict[str, Type] = {}
    program.under_way.append(unit.definition)
    try:
        while unit.value is None:
            try:
                _fill(Body(program, unit, declared), unit)
            except Widened:
                continue
    finally:
        program.under_way.pop()


def _fill(body: Body, unit: Unit) -> None:
    for name, argument in zip(unit.definition.parameters, unit.arguments, strict=True):
        if argument.fixed:
            body.names[name] = argument
        else:
            body.variable(name, argument.type, getattr(argument.code, "local", None))
    codes = body.block(unit.definition.node.body)
    if len(body.returns) == 1 and codes[-1] is body.returns[0][0]:
        value = values.after(codes[:-1], body.returns[0][1])
    elif not codes and unit.result is NONE:
        value = values.NOTHING
    else:
        end = () if unit.result is NONE else wasm.TRAP
        value = body.result(unit.result, Block(body.exit, (codes, end), unit.result.slot))
    unit.value, unit.size, unit.function.code = value, body.size, value.code
    unit.function.raises, unit.function.unguarded_calls = body.raises, body.unguarded_calls


def invoke(body: Body, function: Any, *arguments: Value, pure: bool = False) -> Value:
    """Calls the function, or puts its body here. `pure` vouches that it has no effects."""
    program = body.program
    definition = program.sources.definition(function)
    types, result = signature(program, definition)
    bound: dict[Type, Type] = {}
    for pattern, argument in zip(types, arguments, strict=True):
        kinds.match(pattern, argument.type, bound)
    if bound:
        types, result = [kinds.filled(each, bound) for each in types], kinds.filled(result, bound)
    given = [body.converted(each, kind) for each, kind in zip(arguments, types, strict=True)]
    unit = unit_for(program, definition, types, result, bound, {})
    value = _inlined(body, unit, given)
    if value is None:
        body.size += 2
        body.unguarded_calls.add(unit.function)
        value = body.result(result, ([each.code for each in given], Call(unit.function)))
    value.pure |= pure and all(each.pure for each in given)
    return value


def _inlined(body: Body, unit: Unit, given: list[Value]) -> Value | None:
    definition, program = unit.definition, body.program
    limit = _TINY if body.size > _CROWDED else _SMALL_IN_LOOP if body.repeats else _SMALL
    if unit.value is None or unit.size > 3 * limit or hasattr(definition.function, "apart"):
        return None
    fixed = {
        place: argument
        for place, (name, argument) in enumerate(zip(definition.parameters, given, strict=True))
        if argument.fixed and argument.code and definition.stores[name] == 1
    }
    if fixed and definition not in program.under_way and len(program.under_way) < _DEEPEST:
        types = [each.type for each in given]
        try:
            special = unit_for(program, definition, types, unit.result, unit.bound, fixed)
        except Refusal:  # It changes its argument, though perhaps never when given this one.
            return None
        if special.value is not None:
            unit, given = special, [each for place, each in enumerate(given) if place not in fixed]
    value = unit.value
    if value is None or unit.size > limit:
        return None
    body.size += unit.size
    body.raises |= unit.function.raises
    body.unguarded_calls |= unit.function.unguarded_calls
    pure = value.pure and all(each.pure for each in given)
    if pure and value.fixed:
        return value
    setup = [each.code for each in given], [each.set for each in unit.function.parameters[::-1]]
    inlined = values.after(setup, value)
    inlined.pure = pure
    return inlined


def invoke_held(body: Body, callee: Value, kind: Signature, node: ast.Call) -> Value:
    if node.keywords or len(node.args) != len(kind.parameters):
        raise Refusal(f"a {kind} takes all its arguments by position")
    given = [body.typed(*pair) for pair in zip(node.args, kind.parameters, strict=True)]
    if callee.fixed and len(getattr(callee.known, "__annotations__", ())) == len(given) + 1:
        value = invoke(body, callee.known, *given)
        if kind.result is NONE:
            return values.after(values.effects(value), values.NOTHING)
        return body.converted(value, kind.result)
    if kind not in body.program.indirect:
        parameters = [Local(each.slot) for each in kind.parameters if each.slot != VOID]
        body.program.indirect[kind] = Function(kind.name, parameters, kind.result.slot)
    function = body.program.indirect[kind]
    body.unguarded_calls.add(function)
    setup, place = body.held(callee)
    code = setup, [each.code for each in given], place.code, Call(function)
    return body.result(kind.result, code)


def arranged(
    body: Body,
    node: ast.Call,
    wanted: Mapping[str, Type],
    defaults: Mapping[str, Any],
    first: Sequence[Value] = (),
) -> tuple[Code, dict[str, Value]]:
    """The arguments given, by name, and any code needed to work them out in the written order."""
    names = list(wanted)
    given = dict(zip(names, first, strict=False))
    written: list[tuple[Any, ast.expr]] = list(zip(names[len(first) :], node.args, strict=False))
    if len(written) < len(node.args):
        raise Refusal("there are too many arguments")
    for name, argument in written + [(each.arg, each.value) for each in node.keywords]:
        if name not in wanted or name in given:
            raise Refusal(f"the argument {name or '**'} is not expected")
        given[name] = body.value(argument, wanted[name])
    if missing := [name for name in names if name not in given and name not in defaults]:
        raise Refusal(f"the argument {missing[0]} is missing")
    setup = []
    if node.keywords and list(given) != [name for name in names if name in given]:
        for name, value in given.items():
            code, given[name] = body.held(value)
            setup.append(code)
    return values.in_order(*setup), given


def call(body: Body, function: FunctionType, node: ast.Call, *first: Value) -> Value:
    definition = body.program.sources.definition(function)
    types, _ = signature(body.program, definition)
    wanted = dict(zip(definition.parameters, types, strict=True))
    setup, given = arranged(body, node, wanted, definition.defaults, first)
    arguments = [given.get(name) or body.constant(definition.defaults[name]) for name in wanted]
    return values.after(setup, invoke(body, function, *arguments))


def on_words(body: Body, routine: Any, kind: Type, *arguments: Value) -> Value:
    """Calls a routine that serves lists of every type. A list that it returns is a `kind`."""
    words = kinds.list_of(kinds.INT)
    plain = [
        Value(words, each.code, each.pure) if isinstance(each.type, kinds.ListOf) else each
        for each in arguments
    ]
    value = invoke(body, routine, *plain)
    return values.retyped(value, kind) if value.type is words else value
