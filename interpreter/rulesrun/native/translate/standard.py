"""The functions of Python's and of subset.py that compiled code may call."""

from __future__ import annotations

import ast
import heapq
import math
import typing
from collections.abc import Callable
from typing import Any

from rulesrun import subset
from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import BOOL, FLOAT, INT, Type
from rulesrun.native.library import memory, numbers, sorting
from rulesrun.native.translate import calls, functions, places, streams, values
from rulesrun.native.translate.body import Body, handles
from rulesrun.native.translate.calls import SPECIAL, option, positional
from rulesrun.native.translate.functions import invoke
from rulesrun.native.translate.operators import arithmetic, chosen, compared
from rulesrun.native.translate.streams import Stream
from rulesrun.native.translate.values import Value, after, number
from rulesrun.native.wasm import I32, I64, Block, Code, Jump, Label, Local

_Special = Callable[[Body, ast.Call, Type | None], Value]


def _of_one(meaning: Callable[[Body, Value], Value]) -> _Special:
    return lambda body, node, expected: meaning(body, body.value(positional(node, 1)[0]))


def _routine(routine: Any) -> _Special:
    return lambda body, node, expected: functions.call(body, routine, node)


def _int(body: Body, value: Value) -> Value:
    if value.type is FLOAT:
        return Value(INT, (value.code, wasm.TRUNCATE))
    return value if value.type is kinds.UNSIGNED else body.converted(value, INT)


def _clone(body: Body, value: Value) -> Value:
    kind, program = value.type, body.program
    if isinstance(kind, kinds.Only):
        return value
    if not isinstance(kind, kinds.Instance):
        raise Refusal(f"clone needs an instance of a class, not {kind}")
    if kind.cls not in program.cloners:
        name = f"clone_{kind}"
        lines = [f"def {name}(old: cls) -> cls:", " new = duplicate(old)"]
        for field, copy in subset.field_copies(kind.cls).items():
            if copy != f"old.{field}":
                lines.append(f" new.{field} = {copy}")
        file = f"<clone {len(program.cloners)}: {kind}>"
        text = program.sources.generated[file] = "\n".join([*lines, " return new"])
        names: dict[str, Any] = {"cls": kind.cls, "clone": subset.clone}
        names["duplicate"] = memory.duplicate
        exec(compile(text, file, "exec"), names)
        program.cloners[kind.cls] = names[name]
    return invoke(body, program.cloners[kind.cls], value)


SPECIAL |= {
    len: _of_one(lambda body, value: places.length(value)),
    abs: _of_one(calls.absolute),
    int: _of_one(_int),
    float: _of_one(lambda body, value: body.converted(value, FLOAT)),
    bool: lambda body, node, expected: body.test(*positional(node, 1)),
    typing.cast: lambda body, node, expected: body.value(positional(node, 2)[1], expected),
    math.sqrt: _routine(numbers.square_root),
    heapq.heappop: _routine(sorting.heappop),
    subset.clone: _of_one(_clone),
    subset.keep_only: _routine(memory.keep_only),
    subset.mark: _routine(memory.mark),
    subset.release: _routine(memory.release),
    subset.tidy: _routine(memory.tidy),
}


@handles(SPECIAL, heapq.heappush)
def _heappush(body: Body, node: ast.Call, expected: Type | None) -> Value:
    heap = places.changeable(body.value(positional(node, 2)[0]))
    return invoke(body, sorting.heappush, heap, calls.with_item(body, heap, node.args[1]))


@handles(SPECIAL, list, tuple)
def _list(body: Body, node: ast.Call, expected: Type | None) -> Value:
    return streams.listed(body, positional(node, 1)[0], expected, fresh=True)


@handles(SPECIAL, sorted)
def _sorted(body: Body, node: ast.Call, expected: Type | None) -> Value:
    [source] = positional(node, 1, options=("key", "reverse"))
    return calls.sort(body, streams.listed(body, source, expected, fresh=True), node)


@handles(SPECIAL, sum)
def _sum(body: Body, node: ast.Call, expected: Type | None) -> Value:
    source, *given = positional(node, 1, 2)
    stream, total = Stream.of(body, source), Local(I64)
    start = body.value(given[0]) if given else number(0, INT)
    kind = kinds.joined(INT, start.type)

    def add(item: Value, test: Value) -> Code:
        nonlocal kind
        kind = kinds.joined(kind, item.type)
        item = item if test.fixed else chosen(body, test, item, number(0, INT))
        return arithmetic(body, ast.Add, Value(kind, total.get), item).code, total.set

    loop = stream.branchless_loop(add, None)
    if kind is FLOAT:
        return invoke(body, numbers.float_sum, start, stream.collected(kinds.list_of(FLOAT)))
    code = stream.first.setup, body.converted(start, kind).code, total.set, loop, total.get
    return Value(kind, code)


def _search(decisive: bool) -> _Special:
    def translate(body: Body, node: ast.Call, expected: Type | None) -> Value:
        stream, found = Stream.of(body, positional(node, 1)[0], as_tests=True), Label()

        def check(item: Value) -> Code:
            return values.branch(
                item if decisive else values.negated(item), (wasm.i32(decisive), Jump(found))
            )

        loop = stream.loop(lambda item: check(values.truth(item)))
        return Value(BOOL, Block(found, (stream.first.setup, loop, wasm.i32(not decisive)), I32))

    return translate


def _extreme(better: type) -> _Special:
    def translate(body: Body, node: ast.Call, expected: Type | None) -> Value:
        if len(node.args) < 2:
            return _best(body, node, better)
        best, *others = [body.value(each) for each in positional(node, len(node.args))]
        for other in others:
            pure = best.pure and other.pure
            (first, best), (second, other) = body.held(best), body.held(other)
            test = compared(body, better, other, best)
            if test.fixed:
                best = other if test.known else best
            else:
                best = chosen(body, test, other, best)
            best = after(values.in_order(first, second), best)
            best.pure = pure
        return best

    return translate


def _best(body: Body, node: ast.Call, better: type) -> Value:
    stream = Stream.of(body, positional(node, 1, options=("default", "key"))[0])
    key, default = option(node, "key"), option(node, "default")
    first, fallback = body.held(body.value(default)) if default else ((), None)
    seen, found = Local(I32), []

    def consider(item: Value) -> Code:
        setup, item = body.held(item)
        second, score = body.held(key_of(item))
        best, top = Local(item.type.slot), Local(score.type.slot)
        found.append(Value(item.type, best.get, True))
        wins = compared(body, better, score, Value(score.type, top.get, True))
        test = values.chained(True, [Value(BOOL, (seen.get, wasm.NOT), True), wins])
        take = item.code, best.set, score.code, top.set, wasm.i32(1), seen.set
        return setup, second, values.branch(test, take)

    def key_of(item: Value) -> Value:
        return calls.key_of(body, key, item) if key else item

    code = stream.first.setup, first, wasm.i32(0), seen.set, stream.loop(consider)
    if not found:
        return after(code, fallback or Value(INT, wasm.TRAP))
    if fallback:
        return after(code, chosen(body, Value(BOOL, seen.get, True), found[0], fallback))
    return after((code, wasm.trap_if((seen.get, wasm.NOT))), found[0])


@handles(SPECIAL, next)
def _next(body: Body, node: ast.Call, expected: Type | None) -> Value:
    source, *default = positional(node, 1, 2)
    if not isinstance(source, ast.GeneratorExp):
        raise Refusal("next needs a generator expression")
    stream, found = Stream.of(body, source), Label()
    first, fallback = body.held(body.value(default[0], expected)) if default else ((), None)
    kind = fallback.type if fallback else kinds.UNKNOWN

    def give(item: Value) -> Code:
        nonlocal kind
        kind = kinds.joined(kind, item.type)
        return body.converted(item, kind).code, Jump(found)

    loop = stream.loop(give)
    last = body.converted(fallback, kind).code if fallback else wasm.TRAP
    return body.result(kind, Block(found, (stream.first.setup, first, loop, last), kind.slot))


SPECIAL |= {any: _search(True), all: _search(False), min: _extreme(ast.Lt), max: _extreme(ast.Gt)}
