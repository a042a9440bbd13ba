"""Reading and writing names, fields and items."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Sequence
from types import ModuleType

from rulesrun.native import kinds, layout, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import INT, NONE, Instance, ListOf, Only, Type
from rulesrun.native.layout import WORD
from rulesrun.native.library import lists
from rulesrun.native.translate import values
from rulesrun.native.translate.body import EXPRESSIONS, Body, handles
from rulesrun.native.translate.functions import invoke, on_words
from rulesrun.native.translate.values import VARIES, Value, after, effects, number
from rulesrun.native.wasm import I32, OPS, VOID, Code


@handles(EXPRESSIONS, ast.Constant)
def _literal(body: Body, node: ast.Constant, expected: Type | None) -> Value:
    return body.constant(node.value)


@handles(EXPRESSIONS, ast.Name)
def _name(body: Body, node: ast.Name, expected: Type | None) -> Value:
    return body.lookup(node.id)


@handles(EXPRESSIONS, ast.NamedExpr)
def _named(body: Body, node: ast.NamedExpr, expected: Type | None) -> Value:
    code = body.assign(node.target.id, body.value(node.value, wanted_by(body, node.target)))
    return after(code, body.lookup(node.target.id))


@handles(EXPRESSIONS, ast.Attribute)
def _attribute(body: Body, node: ast.Attribute, expected: Type | None) -> Value:
    return attribute(body, body.value(node.value), node.attr)


def attribute(body: Body, owner: Value, name: str) -> Value:
    kind = owner.type
    if kind is kinds.CAUGHT and name in owner.known:
        return owner.known[name]  # type: ignore[no-any-return]
    if kind is kinds.NAMED and isinstance(owner.known, ModuleType):
        return body.global_value(vars(owner.known), name)
    if kind is kinds.NAMED and hasattr(owner.known, name):
        return body.constant(getattr(owner.known, name))
    if kind is kinds.UNKNOWN:  # An item of an empty list.
        return Value(kind, wasm.TRAP)
    if kind is INT and name == "value":
        return owner
    if isinstance(kind, Instance | Only):
        field = body.types.fields(kind.cls).get(name)
        if field and owner.known not in (VARIES, None):
            return after(effects(owner), body.constant(getattr(owner.known, name), field.type))
        if field and field.type.slot == VOID:
            return body.result(field.type, effects(owner), owner.pure)
        if field:
            return Value(field.type, values.load(field.type, owner.code, field.offset), owner.pure)
        member = inspect.getattr_static(kind.cls, name, None)
        if isinstance(member, property):
            return invoke(body, member.fget, owner)
        if isinstance(member, int | float):
            return after(effects(owner), body.constant(member))
    raise Refusal(f"{kind} has no field {name}")


def item_type(items: Value) -> Type:
    if not isinstance(items.type, ListOf):
        raise Refusal(f"a list is needed here, not {items.type}")
    return items.type.item


def changeable(value: Value) -> Value:
    if value.known is not VARIES and value.known is not None:
        raise Refusal("a constant can't be changed")
    return value


def length(items: Value) -> Value:
    item_type(items)
    if items.known is not VARIES:
        return after(effects(items), number(len(items.known or ()), INT))
    return Value(INT, (items.code, wasm.LOAD_HALF + wasm.unsigned(layout.LENGTH)), items.pure)


def _address(body: Body, items: Value, index: Value) -> tuple[Code, int]:
    """Of an item: code, and an offset to add."""
    if index.fixed and 0 <= index.known < 1 << 20:
        return values.load(items.type, items.code, layout.ITEMS), index.known * WORD
    if index.fixed and -1 << 20 < index.known < 0:
        setup, items = body.held(items)
        place = values.short_length(items), wasm.i32(index.known), OPS[I32]["add"]
        return (setup, values.item_address(items, place)), 0
    if items.fixed and items.known is not None:
        start = body.program.static.word(items.known, items.type) + layout.HEADER
        return (index.code, wasm.WRAP, wasm.i32(3), OPS[I32]["shl"]), start
    if index.pure:
        return values.item_address(items, (index.code, wasm.WRAP)), 0
    # Working out the index may make the list grow, and so move its items.
    (first, items), (second, index) = body.held(items), body.held(index)
    return (first, second, values.item_address(items, (index.code, wasm.WRAP))), 0


def loaded(body: Body, kind: Type, address: Code, offset: int, pure: bool) -> Value:
    if kind is NONE:
        return body.result(NONE, (address, wasm.DROP), pure)
    return Value(kind, values.load(kind, address, offset), pure)


def item(body: Body, items: Value, index: Value) -> Value:
    kind, index = item_type(items), body.converted(index, INT)
    if items.fixed and index.fixed and -length(items).known <= index.known < length(items).known:
        return body.constant(items.known[index.known], kind)
    return loaded(body, kind, *_address(body, items, index), items.pure and index.pure)


@handles(EXPRESSIONS, ast.Subscript)
def _subscript(body: Body, node: ast.Subscript, expected: Type | None) -> Value:
    items, part = body.value(node.value), node.slice
    if not isinstance(part, ast.Slice):
        return item(body, items, body.value(part))
    item_type(items)
    if part.step:
        if part.lower or part.upper or body.value(part.step).known != -1:
            raise Refusal("the only slice with a step is [::-1]")
        return on_words(body, lists.backwards, items.type, items)
    first, end = bound(body, part.lower, 0), bound(body, part.upper, layout.MOST_BYTES)
    return on_words(body, lists.sliced, items.type, items, first, end)


def bound(body: Body, node: ast.expr | None, default: int) -> Value:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        raise Refusal("the bounds of a slice can't be negative")
    return body.typed(node, INT) if node else number(default, INT)


def wanted_by(body: Body, target: ast.expr) -> Type | None:
    """The type of a target, if it has one yet."""
    if isinstance(target, ast.Name):
        known = body.names.get(target.id)
        return known.type if known else body.declared.get(target.id)
    return None


class Place:
    """A field or an item, whose owner and index are worked out once, by `setup`."""

    def __init__(self, body: Body, node: ast.Attribute | ast.Subscript) -> None:
        self._body, self._node = body, node
        self.setup, self._owner = body.held(changeable(body.value(node.value)))
        if isinstance(node, ast.Subscript):
            second, self._index = body.held(body.typed(node.slice, INT))
            self.setup, self.type = (self.setup, second), item_type(self._owner)
            return
        kind = self._owner.type
        if not isinstance(kind, Instance) or node.attr not in body.types.fields(kind.cls):
            raise Refusal(f"{kind} has no field {node.attr}")
        self._field = body.types.fields(kind.cls)[node.attr]
        self.type = self._field.type

    def read(self) -> Value:
        if isinstance(self._node, ast.Subscript):
            return item(self._body, self._owner, self._index)
        return attribute(self._body, self._owner, self._node.attr)

    def write(self, value: Value) -> Code:
        """The value is worked out before the address, unless that makes no difference."""
        body = self._body
        body.size += 1
        if self.type in (kinds.UNKNOWN, NONE) and self._owner.name:
            body.widen(self._owner.name, kinds.list_of(kinds.joined(self.type, value.type)))
        value = body.converted(value, self.type)
        if isinstance(self._node, ast.Subscript):
            first, value = ((), value) if value.pure else body.held(value)
            return first, values.store(*_address(body, self._owner, self._index), value)
        if self.type.slot == VOID:
            return effects(value)
        return values.store(self._owner.code, self._field.offset, value)


Unpacked = Value | Sequence["Unpacked"]


def assign(body: Body, target: ast.expr, value: Unpacked) -> Code:
    if isinstance(target, ast.Tuple | ast.List):
        setup: Code = ()
        if isinstance(value, Value):
            setup, items = body.held(value)
            count = len(target.elts)
            differs = values.short_length(items), wasm.i32(count), OPS[I32]["ne"]
            held = [body.held(item(body, items, number(place, INT))) for place in range(count)]
            setup = setup, wasm.trap_if(differs), [code for code, _ in held]
            value = [each for _, each in held]
        if len(value) != len(target.elts):
            raise Refusal(f"{len(value)} values can't go into {len(target.elts)} places")
        return setup, [assign(body, *pair) for pair in zip(target.elts, value, strict=True)]
    if not isinstance(value, Value):
        raise Refusal("a tuple must be unpacked at once")
    if isinstance(target, ast.Name):
        return body.assign(target.id, value)
    if not isinstance(target, ast.Attribute | ast.Subscript):
        raise Refusal(f"`{ast.unparse(target)}` is not in the subset")
    return write(body, Place(body, target), value)


def write(body: Body, place: Place, value: Value) -> Code:
    """As in Python, the value is worked out before the place."""
    first, value = body.held(value)
    return first, place.setup, place.write(value)
