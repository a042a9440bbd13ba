"""Generators, comprehensions, and the other ways to make a list."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import define

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import BOOL, INT, UNKNOWN, Type
from rulesrun.native.layout import HEADER, LENGTH, WORD
from rulesrun.native.library import lists
from rulesrun.native.translate import places, values
from rulesrun.native.translate.body import EXPRESSIONS, Body, handles
from rulesrun.native.translate.functions import invoke, on_words
from rulesrun.native.translate.loops import Walk, repeated, walk
from rulesrun.native.translate.operators import item_wanted
from rulesrun.native.translate.values import VARIES, Value, number
from rulesrun.native.wasm import I32, OPS, Code, Label, Local

_FIRST_CAPACITY = 8
_ALWAYS = number(True, BOOL)


@contextmanager
def scope(body: Body, names: list[str]) -> Iterator[None]:
    """Hides the function's own locals of these names."""
    hidden = {name: body.names.pop(name) for name in names if name in body.names}
    declared = {name: body.declared.pop(name) for name in names if name in body.declared}
    body.borrowed += names
    try:
        yield
    finally:
        for name in names:
            body.borrowed.remove(name)
            body.names.pop(name, None)
        body.names |= hidden
        body.declared |= declared


@define
class Stream:
    """The items of a list, range, generator or comprehension."""

    body: Body
    first: Walk
    clauses: list[ast.comprehension]
    element: Callable[[Type | None], Value]
    is_plain: bool = True  # Whether the element is only a name or a constant.
    calls: bool = False

    @classmethod
    def of(cls, body: Body, node: ast.expr, as_tests: bool = False) -> Stream:
        match node:
            case ast.Call(ast.Name("map"), [ast.Attribute(ast.Name("list"), "copy"), items]):
                spelt: Any = ast.parse("(each.copy() for each in items)", mode="eval").body
                ast.increment_lineno(spelt, node.lineno - 1).generators[0].iter = items
                return cls.written(body, spelt)
            case ast.GeneratorExp():
                return cls.written(body, node, as_tests)
        return cls.walking(body, walk(body, node))

    @classmethod
    def walking(cls, body: Body, way: Walk) -> Stream:
        current = way.current
        if not isinstance(current, Value):
            raise Refusal("a tuple must be unpacked at once")
        return cls(body, way, [], lambda expected: current)

    @classmethod
    def written(
        cls, body: Body, node: ast.GeneratorExp | ast.ListComp, as_tests: bool = False
    ) -> Stream:
        inside = [each for part in (node.elt, *node.generators[0].ifs) for each in ast.walk(part)]
        return cls(
            body,
            walk(body, node.generators[0].iter),
            node.generators,
            lambda expected: body.test(node.elt) if as_tests else body.value(node.elt, expected),
            is_plain=isinstance(node.elt, ast.Name | ast.Constant),
            calls=ast.Call in map(type, inside),
        )

    def loop(self, use: Callable[[Value], Code], expected: Type | None = None) -> Code:
        """What follows `first.setup`. `use` is called once, or never if there can be no item."""
        return self._nested(self.first, self.clauses, lambda _: use(self.element(expected)), False)

    def branchless_loop(self, use: Callable[[Value, Value], Code], expected: Type | None) -> Code:
        """Here `use` is also given the last condition, and must skip the item if that fails.

        A jump that depends on a card is mispredicted so often that arithmetic is quicker.
        """
        return self._nested(
            self.first, self.clauses, lambda test: use(self.element(expected), test), self.is_plain
        )

    def _nested(
        self,
        way: Walk,
        clauses: list[ast.comprehension],
        last: Callable[[Value], Code],
        hands_on: bool,
    ) -> Code:
        body = self.body
        if not clauses:
            return repeated(body, way, lambda onward: last(_ALWAYS))
        clause, *rest = clauses

        def each_pass(onward: Label) -> Code:
            codes = [places.assign(body, clause.target, way.current)]
            for condition in clause.ifs:
                test = body.test(condition)
                is_last = not rest and condition is clause.ifs[-1]
                if hands_on and is_last and test.known is VARIES:
                    setup, test = body.held(test)
                    return codes, setup, last(test)
                codes.append(values.jump(test, False, onward))
            if not rest:
                return codes, last(_ALWAYS)
            inner = walk(body, rest[0].iter)
            return codes, inner.setup, self._nested(inner, rest, last, hands_on)

        with scope(body, [n.id for n in ast.walk(clause.target) if isinstance(n, ast.Name)]):
            return repeated(body, way, each_pass)

    def collected(self, expected: Type | None) -> Value:
        body, result, count = self.body, Local(I32), Local(I32)
        kind = wanted = item_wanted(expected)

        def append(item: Value) -> Code:
            nonlocal kind
            kind = kind or item.type
            return invoke(body, lists.append, Value(kinds.list_of(kind), result.get), item).code

        def put(item: Value, test: Value) -> Code:
            nonlocal kind
            kind = kinds.list_of(kind or item.type).item
            address = result.get, count.get, wasm.i32(3), OPS[I32]["shl"], OPS[I32]["add"]
            stored = values.store(address, HEADER, body.converted(item, kind))
            return stored, count.get, test.code, OPS[I32]["add"], count.set

        is_bounded = len(self.clauses) <= 1
        room = self.first.length() if is_bounded else number(2 * _FIRST_CAPACITY, INT)
        if is_bounded and not (self.calls and self.first.can_grow):
            loop: Code = (
                (wasm.i32(0), count.set, self.branchless_loop(put, wanted)),
                (result.get, count.get, wasm.STORE[I32], wasm.unsigned(LENGTH)),
            )
        else:
            loop = self.loop(append, wanted)
        if self.first.can_grow:  # It is a list, so its length needs no check.
            made = invoke(body, lists.made, number(0, INT), room)
        else:
            made = invoke(body, lists.with_room, room)
        code = self.first.setup, made.code, result.set, loop, result.get
        return Value(kinds.list_of(kind or UNKNOWN), code)


@handles(EXPRESSIONS, ast.ListComp)
def _comprehension(body: Body, node: ast.ListComp, expected: Type | None) -> Value:
    return Stream.written(body, node).collected(expected)


def listed(body: Body, node: ast.expr, expected: Type | None, fresh: bool = False) -> Value:
    """Any iterable as a list. Unless `fresh`, a list stands for itself."""
    walkers = range, reversed, map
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
