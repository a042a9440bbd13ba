"""Walking through lists and ranges: `for`, comprehensions, and the making of lists."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import define

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import INT, UNKNOWN, Type
from rulesrun.native.layout import HEADER, WORD
from rulesrun.native.library import lists
from rulesrun.native.translate import places, values
from rulesrun.native.translate.body import EXPRESSIONS, STATEMENTS, Body, handles
from rulesrun.native.translate.functions import invoke, on_words
from rulesrun.native.translate.operators import arithmetic, chosen, compared, item_wanted
from rulesrun.native.translate.places import Unpacked
from rulesrun.native.translate.values import VARIES, Value, number
from rulesrun.native.wasm import I32, I64, OPS, Block, Code, Jump, Label, Local

_FIRST_CAPACITY = 8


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


@contextmanager
def scope(body: Body, names: list[str]) -> Iterator[None]:
    """Hides the function's own locals of these names."""
    hidden = {name: body.names.pop(name) for name in names if name in body.names}
    declared = {name: body.declared.pop(name) for name in names if name in body.declared}
    try:
        yield
    finally:
        for name in names:
            body.names.pop(name, None)
        body.names |= hidden
        body.declared |= declared


@define
class Stream:
    """The items of a list, range, generator or comprehension."""

    body: Body
    first: Walk
    node: ast.GeneratorExp | ast.ListComp | None
    tests: bool = False  # Whether only the truth of each item matters.

    @classmethod
    def of(cls, body: Body, node: ast.expr) -> Stream:
        match node:
            case ast.Call(ast.Name("map"), [ast.Attribute(ast.Name("list"), "copy"), items]):
                spelt: Any = ast.parse("(each.copy() for each in items)", mode="eval").body
                return cls(body, walk(body, items), ast.increment_lineno(spelt, node.lineno - 1))
            case ast.GeneratorExp():
                return cls(body, walk(body, node.generators[0].iter), node)
        return cls(body, walk(body, node), None)

    def loop(self, use: Callable[[Value], Code], expected: Type | None = None) -> Code:
        """What follows `first.setup`. `use` is called once, or never if there can be no item."""
        if self.node is None:
            current = self.first.current
            if not isinstance(current, Value):
                raise Refusal("a tuple must be unpacked at once")
            return repeated(self.body, self.first, lambda _: use(current))
        body, element = self.body, self.node.elt
        return self._nested(
            self.first,
            self.node.generators,
            lambda: use(body.test(element) if self.tests else body.value(element, expected)),
        )

    def _nested(
        self, way: Walk, clauses: list[ast.comprehension], last: Callable[[], Code]
    ) -> Code:
        body, (clause, *rest) = self.body, clauses

        def each_pass(onward: Label) -> Code:
            codes = [places.assign(body, clause.target, way.current)]
            for condition in clause.ifs:
                test = body.test(condition)
                codes.append(values.jump(test, False, onward))
                if test.known is not VARIES and not test.known:
                    return codes
            if not rest:
                return codes, last()
            inner = walk(body, rest[0].iter)
            return codes, inner.setup, self._nested(inner, rest, last)

        with scope(body, [n.id for n in ast.walk(clause.target) if isinstance(n, ast.Name)]):
            return repeated(body, way, each_pass)

    def collected(self, expected: Type | None) -> Value:
        body, result = self.body, Local(I32)
        kind = wanted = item_wanted(expected)
        is_flat = self.node is None or len(self.node.generators) == 1
        is_filtered = self.node is not None and any(each.ifs for each in self.node.generators)
        calls = self.node is not None and _calls_anything(self.node)
        is_bounded = is_flat and not (is_filtered and not self.first.can_grow and _is_long(self))
        has_room = is_bounded and not (calls and self.first.can_grow)

        def add(item: Value) -> Code:
            nonlocal kind
            kind = kind or item.type
            items = Value(kinds.list_of(kind), result.get, True)
            return invoke(
                body, lists.append_in_room if has_room else lists.append, items, item
            ).code

        loop = self.loop(add, wanted)
        room = self.first.length() if is_bounded else number(2 * _FIRST_CAPACITY, INT)
        made = invoke(body, lists.with_room, room)
        code = self.first.setup, made.code, result.set, loop, result.get
        return Value(kinds.list_of(kind or UNKNOWN), code)


def _is_long(stream: Stream) -> bool:
    length = stream.first.length()
    return not length.fixed or length.known > 256


def _calls_anything(node: ast.GeneratorExp | ast.ListComp) -> bool:
    parts = [node.elt, *node.generators[0].ifs]
    return any(isinstance(each, ast.Call) for part in parts for each in ast.walk(part))


@handles(EXPRESSIONS, ast.ListComp)
def _comprehension(body: Body, node: ast.ListComp, expected: Type | None) -> Value:
    return Stream(body, walk(body, node.generators[0].iter), node).collected(expected)


def listed(body: Body, node: ast.expr, expected: Type | None, fresh: bool = False) -> Value:
    """Any iterable as a list. Unless `fresh`, a list stands for itself."""
    walkers = range, reversed, builtins.map
    if isinstance(node, ast.GeneratorExp) or (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and any(body.lookup(node.func.id).known is each for each in walkers)
    ):
        return Stream.of(body, node).collected(expected)
    items = body.value(node, expected)
    places.item_type(items)
    if fresh and not isinstance(node, ast.List | ast.ListComp):
        return on_words(body, lists.copy, items.type, items)
    return items


@handles(EXPRESSIONS, ast.List, ast.Tuple)
def _display(body: Body, node: ast.List | ast.Tuple, expected: Type | None) -> Value:
    wanted = item_wanted(expected)
    match node.elts:
        case [ast.Starred(only)]:
            return listed(body, only, expected, fresh=True)
    parts, kind = [], UNKNOWN
    for each in node.elts:
        is_many = isinstance(each, ast.Starred)
        part = listed(body, each.value, expected) if is_many else body.value(each, wanted)  # type: ignore[attr-defined]
        parts.append((is_many, part))
        kind = wanted or kinds.joined(kind, places.item_type(part) if is_many else part.type)
    whole = kinds.list_of(wanted or kind)
    leading = next((place for place, (is_many, _) in enumerate(parts) if is_many), len(parts))
    made = new_list(
        body,
        whole,
        [part for _, part in parts[:leading]],
        2 * _FIRST_CAPACITY * (leading < len(parts)),
    )
    if leading == len(parts):
        return made
    setup, items = body.held(made)
    additions = [
        on_words(body, lists.extend, whole, items, body.converted(part, whole)).code
        if is_many
        else invoke(body, lists.append, items, part).code
        for is_many, part in parts[leading:]
    ]
    return Value(whole, (setup, additions, items.code))


def new_list(body: Body, kind: kinds.ListOf, items: list[Value], room: int = 0) -> Value:
    held = [body.held(body.converted(each, kind.item)) for each in items]
    # Stressed, a list moves as soon as it grows, which shows up growth across a `release`.
    room = 0 if body.program.stressed else room or (2 if items else _FIRST_CAPACITY)
    sizes = number(len(items), INT), number(len(items) + room, INT)
    made, address = invoke(body, lists.made, *sizes), Local(I32)
    body.size += len(items)
    stores = [
        values.store(address.get, HEADER + place * WORD, each)
        for place, (_, each) in enumerate(held)
    ]
    return Value(kind, ([code for code, _ in held], made.code, address.set, stores, address.get))
