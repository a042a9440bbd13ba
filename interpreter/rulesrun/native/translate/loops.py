"""Walking through lists and ranges, and the `for` and `while` statements."""

from __future__ import annotations

import ast
from collections.abc import Callable

from attrs import define

from rulesrun.native import wasm
from rulesrun.native.kinds import INT, UNKNOWN
from rulesrun.native.translate import places, values
from rulesrun.native.translate.body import STATEMENTS, Body, handles
from rulesrun.native.translate.operators import arithmetic, chosen, compared
from rulesrun.native.translate.places import Unpacked
from rulesrun.native.translate.values import VARIES, Value, number
from rulesrun.native.wasm import I32, I64, OPS, Block, Code, Jump, Label, Local


@define
class Walk:
    setup: Code
    goes_on: Code
    current: Unpacked
    step: Code
    length: Callable[[], Value]  # Right after the setup. It may be negative for 0.
    is_empty: bool = False
    can_grow: bool = False
    is_untyped: bool = False


def walk(body: Body, node: ast.expr, backwards: bool = False) -> Walk:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        function, count = body.lookup(node.func.id).known, len(node.args)
        options = {each.arg: each.value for each in node.keywords}
        if function is range and 1 <= count <= 3 and not options:
            return _range(body, node.args, backwards)
        if function is reversed and count == 1 and not backwards:
            return walk(body, node.args[0], True)
        if function is enumerate and 1 <= count + len(options) <= 2 and not backwards:
            return _numbered(body, *node.args, *options.values())
        if function is zip and count and not backwards:
            strict = "strict" in options and body.test(options["strict"]).known
            return _zipped(body, [walk(body, each) for each in node.args], bool(strict))
    return walk_list(body, body.value(node), backwards)


def walk_list(body: Body, items: Value, backwards: bool = False) -> Walk:
    kind, place = places.item_type(items), Local(I32)
    setup, items = body.held(items)
    size = values.short_length(items)
    start = (size, wasm.i32(1), OPS[I32]["sub"]) if backwards else wasm.i32(0)
    if kind is UNKNOWN:  # Nothing that was translated so far adds to it.
        setup = setup, wasm.trap_if(size)
    return Walk(
        (setup, start, place.set),
        (place.get, size, OPS[I32]["lt_u"]),
        places.loaded(body, kind, values.item_address(items, place.get), 0, True),
        (place.get, wasm.i32(-1 if backwards else 1), OPS[I32]["add"], place.set),
        lambda: places.length(items),
        is_empty=items.fixed and not items.known,
        can_grow=not items.fixed,
        is_untyped=kind is UNKNOWN,
    )


def _range(body: Body, nodes: list[ast.expr], backwards: bool) -> Walk:
    held = [body.held(body.typed(each, INT)) for each in nodes]
    setup: list[Code] = [code for code, _ in held]
    given, zero, one = [each for _, each in held], number(0, INT), number(1, INT)
    first, end, step = [zero, *given, one] if len(given) == 1 else [*given, one][:3]
    if not step.fixed or not step.known:
        setup.append(wasm.trap_if((step.code, OPS[I64]["eqz"])))

    def count(first: Value = first, end: Value = end, step: Value = step) -> Value:
        if step.known == 1:
            return arithmetic(body, ast.Sub, end, first)
        short = arithmetic(body, ast.FloorDiv, arithmetic(body, ast.Sub, first, end), step)
        return arithmetic(body, ast.Sub, zero, short)

    is_empty = all(each.fixed for each in given) and step.known != 0 and count().known <= 0
    if backwards:
        stride = arithmetic(body, ast.Mult, arithmetic(body, ast.Sub, count(), one), step)
        first, end = (
            arithmetic(body, ast.Add, first, stride),
            arithmetic(body, ast.Sub, first, step),
        )
        step = arithmetic(body, ast.Sub, zero, step)
    counter = Local(I64)
    current = Value(INT, counter.get, True)
    goes_on = compared(body, ast.Gt if step.fixed and step.known < 0 else ast.Lt, current, end)
    if not step.fixed:
        rises = compared(body, ast.Gt, step, zero)
        goes_on = chosen(body, rises, goes_on, compared(body, ast.Gt, current, end))
    advance = counter.get, step.code, OPS[I64]["add"], counter.set
    return Walk((setup, first.code, counter.set), goes_on.code, current, advance, count, is_empty)


def _numbered(body: Body, node: ast.expr, first: ast.expr | None = None) -> Walk:
    inner, counter = walk(body, node), Local(I64)
    inner.setup = inner.setup, body.typed(first, INT).code if first else wasm.i64(0), counter.set
    inner.current = [Value(INT, counter.get, True), inner.current]
    inner.step = inner.step, counter.get, wasm.i64(1), OPS[I64]["add"], counter.set
    return inner


def _zipped(body: Body, walks: list[Walk], strict: bool) -> Walk:
    first, *others = walks
    unequal = [compared(body, ast.NotEq, first.length(), each.length()) for each in others]
    return Walk(
        ([each.setup for each in walks], [wasm.trap_if(each.code) for each in unequal if strict]),
        (first.goes_on, [(each.goes_on, OPS[I32]["and"]) for each in others]),
        [each.current for each in walks],
        [each.step for each in walks],
        first.length,
        any(each.is_empty for each in walks),
        first.can_grow,
        any(each.is_untyped for each in walks),
    )


def repeated(body: Body, way: Walk, each_pass: Callable[[Label], Code]) -> Code:
    """The loop without its setup. `each_pass` is given the label that ends a pass."""
    if way.is_untyped:
        return ()
    again, onward, size = Label(), Label(), body.size
    body.repeats += 1
    body.size += 5
    code = Block(onward, each_pass(onward)), way.step, way.goes_on, Jump(again, True)
    body.repeats -= 1
    if way.is_empty:  # Translated all the same, so that types don't depend on the constants.
        body.size = size
        return ()
    return way.goes_on, Block(None, Block(again, code, opcode=wasm.LOOP), opcode=wasm.IF)


@handles(STATEMENTS, ast.For)
def _for(body: Body, node: ast.For) -> Code:
    way, out = walk(body, node.iter), Label()

    def each_pass(onward: Label) -> Code:
        body.loops.append((out, onward))
        code = places.assign(body, node.target, way.current), body.block(node.body)
        body.loops.pop()
        return code

    code = way.setup, repeated(body, way, each_pass), body.block(node.orelse)
    body.ended = False
    return (Block(out, code),)


@handles(STATEMENTS, ast.While)
def _while(body: Body, node: ast.While) -> Code:
    out, done, again = Label(), Label(), Label()
    body.repeats += 1
    body.size += 2
    test = body.test(node.test)
    body.loops.append((out, again))
    inside = body.block(node.body) if test.known is VARIES or test.known else ()
    body.loops.pop()
    body.repeats -= 1
    loop = Block(again, (values.jump(test, False, done), inside, Jump(again)), opcode=wasm.LOOP)
    code = Block(out, (Block(done, loop), body.block(node.orelse)))
    body.ended = False
    return (code,)
