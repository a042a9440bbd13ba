"""Calls: of functions, classes and methods."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any

import attrs

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import BOOL, INT, Instance, ListOf, MemoOf, Only, Type
from rulesrun.native.library import lists, memory, numbers, sorting
from rulesrun.native.translate import functions, loops, places, streams, values
from rulesrun.native.translate.body import EXPRESSIONS, Body, handles
from rulesrun.native.translate.functions import invoke, on_words
from rulesrun.native.translate.operators import arithmetic, chosen, compared, searched
from rulesrun.native.translate.values import Value, after, number
from rulesrun.native.wasm import I32, VOID, Local

# The functions that are not translated from their own source.
SPECIAL: dict[Any, Callable[[Body, ast.Call, Type | None], Value]] = {}


@handles(EXPRESSIONS, ast.Call)
def _call(body: Body, node: ast.Call, expected: Type | None) -> Value:
    if isinstance(node.func, ast.Attribute):
        owner, name = body.value(node.func.value), node.func.attr
        if isinstance(owner.type, ListOf):
            return _list_method(body, owner, name, node)
        if isinstance(owner.type, MemoOf):
            return _memo_method(body, owner, owner.type, name, node)
        if owner.type in kinds.WHOLE and name in ("bit_count", "bit_length") and not node.args:
            if owner.fixed:
                return number(getattr(owner.known, name)(), INT)
            return invoke(body, getattr(numbers, name), absolute(body, owner), pure=True)
        if isinstance(owner.type, Instance | Only):
            member = inspect.getattr_static(owner.type.cls, name, None)
            if isinstance(member, FunctionType):
                return functions.call(body, member, node, owner)
        callee = places.attribute(body, owner, name)
    else:
        callee = body.value(node.func)
    if isinstance(callee.type, kinds.Signature):
        return functions.invoke_held(body, callee, callee.type, node)
    target = callee.known if callee.type is kinds.NAMED else None
    if target in SPECIAL:
        return SPECIAL[target](body, node, expected)
    if isinstance(target, FunctionType):
        return functions.call(body, target, node)
    if isinstance(target, type) and attrs.has(target):
        return _construct(body, target, node)
    if isinstance(target, type) and issubclass(target, Enum) and issubclass(target, int):
        return body.typed(positional(node, 1)[0], INT)
    raise Refusal(f"`{ast.unparse(node.func)}` can't be called in the subset")


def positional(node: ast.Call, *counts: int, options: tuple[str, ...] = ()) -> list[ast.expr]:
    if len(node.args) not in counts or any(each.arg not in options for each in node.keywords):
        raise Refusal(f"`{ast.unparse(node.func)}` doesn't take these arguments in the subset")
    return node.args


def option(node: ast.Call, name: str) -> ast.expr | None:
    return next((each.value for each in node.keywords if each.arg == name), None)


def absolute(body: Body, value: Value) -> Value:
    if value.type not in kinds.NUMBERS:
        raise Refusal(f"a number is needed here, not {value.type}")
    if value.fixed:
        return body.constant(abs(value.known))
    if value.type is kinds.FLOAT:
        return values.applied(value.type, values.instruction("abs", value.type), value)
    if value.type is kinds.UNSIGNED:
        return value
    setup, held = body.held(body.converted(value, INT))
    opposite = arithmetic(body, ast.Sub, number(0, INT), held)
    opposite.stable = True
    return after(setup, chosen(body, compared(body, ast.Lt, held, opposite), opposite, held))


def _construct(body: Body, cls: Any, node: ast.Call) -> Value:
    if cls in body.types.constants:
        raise Refusal(f"{cls.__name__} is a constant's class, so there can be no other")
    fields, declared = body.types.fields(cls), attrs.fields(cls)
    if any(each.converter or each.validator for each in declared):
        raise Refusal("converters and validators are not in the subset")
    taken = sorted((each for each in declared if each.init), key=lambda each: each.kw_only)
    wanted = {each.alias: fields[each.name].type for each in taken}
    defaults = {each.alias: each.default for each in taken if each.default is not attrs.NOTHING}
    setup, given = functions.arranged(body, node, wanted, defaults)
    address, codes, stores = Local(I32), [setup], []
    for each in (*taken, *[each for each in declared if not each.init]):
        field = fields[each.name]
        value = given.get(each.alias) or _default(body, each.default, field.type)
        code, value = body.held(body.converted(value, field.type))
        codes.append(code)
        if field.type.slot != VOID:
            stores.append(values.store(address.get, field.offset, value))
    body.size += len(stores)
    room = invoke(body, lists.allocate, number(body.types.size(cls), INT))
    codes += room.code, wasm.WRAP, address.set, stores
    made = Value(kinds.instance(cls), address.get, True)
    if hasattr(cls, "__attrs_post_init__"):
        codes.append(invoke(body, cls.__attrs_post_init__, made).code)
    return after(codes, made)


def _default(body: Body, default: Any, kind: Type) -> Value:
    if default is attrs.NOTHING:
        return Value(kind, wasm.ZERO[kind.slot], True)
    if not hasattr(default, "factory"):
        return body.constant(default, kind)
    if default.factory is list and isinstance(kind, ListOf):
        return streams.new_list(body, kind, [])
    no_arguments = ast.Call(ast.Name("factory"), [], [])
    if attrs.has(default.factory):
        return _construct(body, default.factory, no_arguments)
    if isinstance(default.factory, FunctionType):
        return functions.call(body, default.factory, no_arguments)
    raise Refusal(f"the factory {default.factory} is not in the subset")


def with_item(body: Body, items: Value, node: ast.expr) -> Value:
    """An item for the list. It settles the type of a list that began as `[]`."""
    item = body.value(node, places.item_type(items))
    if kinds.is_vague(items.type):
        body.settle(items, kinds.list_of(item.type))
    return item


def extend(body: Body, items: Value, node: ast.expr) -> Value:
    if (
        isinstance(node, ast.List)
        and len(node.elts) == 1
        and not isinstance(node.elts[0], ast.Starred)
    ):
        return invoke(body, lists.append, items, with_item(body, items, node.elts[0]))
    more = streams.listed(body, node, items.type)
    body.settle(items, more.type)
    return on_words(body, lists.extend, items.type, items, body.converted(more, items.type))


def _list_method(body: Body, items: Value, name: str, node: ast.Call) -> Value:
    if name not in ("index", "count", "copy"):
        places.changeable(items)
    match name:
        case "index" | "count":
            return searched(body, getattr(lists, name), items, body.value(positional(node, 1)[0]))
        case "append" | "remove":
            item = with_item(body, items, *positional(node, 1))
            return invoke(body, getattr(lists, name), items, item)
        case "copy" | "clear" | "reverse":
            positional(node, 0)
            return on_words(body, getattr(lists, name), items.type, items)
        case "insert":
            place, new = positional(node, 2)
            return invoke(body, lists.insert, items, body.value(place), with_item(body, items, new))
        case "pop" if positional(node, 0, 1):
            return invoke(body, lists.pop, items, body.value(node.args[0]))
        case "pop":
            return invoke(body, lists.pop_last, items)
        case "extend":
            return extend(body, items, *positional(node, 1))
        case "sort":
            positional(node, 0, options=("key", "reverse"))
            return after(values.effects(sort(body, items, node)), values.NOTHING)
    raise Refusal(f"a list's {name} is not in the subset")


def key_of(body: Body, key: ast.expr, item: Value) -> Value:
    match key:
        case ast.Lambda(ast.arguments(args=[ast.arg(name)], defaults=[]), result):
            with streams.scope(body, [name]):
                return after(body.assign(name, item), body.value(result))
        case ast.Attribute(owner, "__getitem__"):
            return places.item(body, body.value(owner), item)
    call = ast.Call(key, [ast.Name("_item", ast.Load())], [])
    spelt = ast.Lambda(ast.arguments([], [ast.arg("_item")], None, [], [], None, []), call)
    return key_of(body, ast.fix_missing_locations(ast.copy_location(spelt, key)), item)


def sort(body: Body, items: Value, node: ast.Call) -> Value:
    """Sorts in place as the call's options say, and gives the list."""
    setup, items = body.held(items)
    key, reverse = option(node, "key"), option(node, "reverse")
    first, backwards = body.held(body.test(reverse) if reverse else number(False, BOOL))
    if key is None:
        return after((setup, first, invoke(body, sorting.sort, items, backwards).code), items)
    each = streams.Stream.walking(body, loops.walk_list(body, items))
    keys = attrs.evolve(each, element=lambda _: key_of(body, key, each.element(None)))
    words = Value(kinds.list_of(INT), items.code)
    done = invoke(body, sorting.sort_by, words, keys.collected(None), backwards)
    return after((setup, first, done.code), items)


def _memo_method(body: Body, memo: Value, kind: MemoOf, name: str, node: ast.Call) -> Value:
    if name not in ("get", "keep") or not isinstance(kind.value, Instance | ListOf):
        raise Refusal("a Memo holds instances or lists, and has only get and keep")
    if kind.key not in (INT, kinds.UNSIGNED, kinds.list_of(INT), kinds.list_of(kinds.UNSIGNED)):
        raise Refusal("a Memo's key is an int or a tuple of ints")
    written, *rest = positional(node, 1 if name == "get" else 2)
    match written:
        case ast.Call(ast.Name("tuple"), [inner]) if name == "get":  # It needs no copy.
            key = body.converted(streams.listed(body, inner, kind.key), kind.key)
        case _:
            key = body.typed(written, kind.key)
    address = Value(INT, (memo.code, wasm.EXTEND), memo.pure)
    if name == "keep":
        return invoke(body, memory.keep, address, key, body.typed(rest[0], kind.value))
    return Value(kind.value, (invoke(body, memory.recall, address, key).code, wasm.WRAP))
