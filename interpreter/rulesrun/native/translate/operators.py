"""Arithmetic, comparison and choosing between values."""

from __future__ import annotations

import ast
import contextlib
import operator
from typing import Any

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import BOOL, FLOAT, INT, NONE, NUMBERS, UNSIGNED, ListOf, Type
from rulesrun.native.library import lists, numbers
from rulesrun.native.translate import values
from rulesrun.native.translate.body import EXPRESSIONS, Body, handles
from rulesrun.native.translate.functions import invoke, on_words
from rulesrun.native.translate.values import VARIES, Value, after, applied, instruction, number

_ARITHMETIC: dict[type, tuple[str, Any]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.Div: ("div", operator.truediv),
    ast.FloorDiv: ("div", operator.floordiv),
    ast.Mod: ("rem", operator.mod),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("shl", operator.lshift),
    ast.RShift: ("shr", operator.rshift),
    ast.Pow: ("pow", operator.pow),
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


@handles(EXPRESSIONS, ast.BinOp)
def _binary(body: Body, node: ast.BinOp, expected: Type | None) -> Value:
    match node:
        case ast.BinOp(ast.List([item]), ast.Mult()) if not isinstance(item, ast.Starred):
            wanted = item_wanted(expected)
            value = body.typed(item, wanted) if wanted else body.value(item)
            value = body.converted(value, kinds.list_of(value.type).item)
            return invoke(body, lists.filled, value, body.value(node.right))
    left, right = body.value(node.left, expected), body.value(node.right, expected)
    return arithmetic(body, type(node.op), left, right)


def item_wanted(expected: Type | None) -> Type | None:
    return expected.item if isinstance(expected, ListOf) and not kinds.is_vague(expected) else None


def arithmetic(body: Body, op: type, left: Value, right: Value) -> Value:
    if isinstance(left.type, ListOf) and op is ast.Mult:
        return on_words(body, lists.repeated, left.type, left, right)
    kind = kinds.joined(left.type, right.type)
    if isinstance(kind, ListOf) and op is ast.Add:
        both = body.converted(left, kind), body.converted(right, kind)
        return on_words(body, lists.concatenated, kind, *both)
    if kind not in NUMBERS or op not in _ARITHMETIC:
        raise Refusal(f"this operation on {kind} is not in the subset")
    name, fold = _ARITHMETIC[op]
    if op is ast.Div:
        kind = FLOAT
    elif op is ast.RShift and kind is not FLOAT:
        kind = UNSIGNED if left.type is UNSIGNED else INT
    elif kind is kinds.UNKNOWN or (kind is BOOL and name not in ("and", "or", "xor")):
        kind = INT
    if left.fixed and right.fixed and (name not in ("shl", "pow") or right.known <= 64):
        with contextlib.suppress(ArithmeticError, ValueError, TypeError):
            folded = fold(left.known, right.known)
            is_wider = isinstance(folded, float) or (kind is INT and folded >= 1 << 63)
            return body.constant(folded, None if is_wider else kind)
    left, right = body.converted(left, kind), body.converted(right, kind)
    if name == "pow" or (kind is FLOAT and op not in (ast.Add, ast.Sub, ast.Mult, ast.Div)):
        raise Refusal(f"this operation on {kind} is not in the subset")
    if op is ast.Div:
        return invoke(body, numbers.divide, left, right, pure=right.fixed and right.known != 0)
    if name in ("div", "rem"):
        return _divided(body, name, left, right)
    if name in ("shl", "shr") and not (right.fixed and 0 <= right.known < 64):
        return _shifted(body, name, left, right)
    return applied(kind, instruction(name, kind), left, right)


def _fitting(*operands: Value) -> None:
    for each in operands:
        if each.fixed and each.type is not FLOAT and not -1 << 63 <= each.known < 1 << 64:
            raise Refusal(f"{each.known} doesn't fit in 64 bits")


def _divided(body: Body, name: str, left: Value, right: Value) -> Value:
    _fitting(left, right)
    kind, safe = left.type, right.fixed and right.known > 0
    if safe and right.known.bit_count() == 1:
        if name == "rem":
            return applied(kind, instruction("and", kind), left, number(right.known - 1, kind))
        bits = number(right.known.bit_length() - 1, kind)
        return applied(kind, instruction("shr", kind), left, bits)
    if kind is UNSIGNED:
        return Value(kind, (left.code, right.code, instruction(name, kind)), safe and left.pure)
    routine = numbers.floor_divide if name == "div" else numbers.modulo
    return invoke(body, routine, left, right, pure=safe)


def _shifted(body: Body, name: str, left: Value, right: Value) -> Value:
    """WebAssembly takes the count modulo 64, where Python shifts everything out."""
    kind = left.type
    setup, count = body.held(right)
    fits = count.code, wasm.i64(64), instruction("lt", UNSIGNED), wasm.SELECT
    if name == "shr" and kind is INT:
        code = count.code, wasm.i64(63), fits, instruction(name, kind)
    else:
        code = count.code, instruction(name, kind), wasm.i64(0), fits  # type: ignore[assignment]
    return Value(kind, (left.code, setup, code), left.pure and right.pure)


@handles(EXPRESSIONS, ast.UnaryOp)
def _unary(body: Body, node: ast.UnaryOp, expected: Type | None) -> Value:
    if isinstance(node.op, ast.Not):
        return values.negated(body.test(node.operand))
    value = body.value(node.operand)
    if isinstance(node.op, ast.Invert):
        return arithmetic(body, ast.BitXor, value, number(-1, INT))
    if value.fixed and value.type is UNSIGNED and isinstance(node.op, ast.USub):
        return number(-value.known, INT)
    sign = number(-1 if isinstance(node.op, ast.USub) else 1, INT)
    return arithmetic(body, ast.Mult, value, sign)


@handles(EXPRESSIONS, ast.Compare)
def _comparison(body: Body, node: ast.Compare, expected: Type | None) -> Value:
    left, tests = body.value(node.left), []
    for op, operand in zip(node.ops, node.comparators, strict=True):
        if isinstance(op, ast.In | ast.NotIn):
            if len(node.ops) > 1:
                raise Refusal("`in` can't be chained")
            test = _membership(body, left, operand)
            return test if isinstance(op, ast.In) else values.negated(test)
        right, following = body.value(operand), None
        if operand is not node.comparators[-1]:
            setup, following = body.held(right)
            right = after(setup, following)
        tests.append(compared(body, type(op), left, right))
        if following is None or tests[-1].known is False:
            break
        left = following
    return values.chained(False, tests)


def compared(body: Body, op: type, left: Value, right: Value) -> Value:
    kind = kinds.joined(left.type, right.type)
    if kind in NUMBERS:
        name = _COMPARISONS.get(op) or ("eq" if op is ast.Is else "ne")
        if left.fixed and right.fixed:
            return number(getattr(operator, name)(left.known, right.known), BOOL)
        left, right = body.converted(left, kind), body.converted(right, kind)
        _fitting(left, right)
        return applied(BOOL, instruction(name, kind), left, right)
    if op in (ast.IsNot, ast.NotEq):
        return values.negated(compared(body, ast.Is if op is ast.IsNot else ast.Eq, left, right))
    has_none = NONE in (left.type, right.type)
    if op is not ast.Is and not has_none and isinstance(kind, ListOf):
        left, right = body.converted(left, kind), body.converted(right, kind)
        if op is ast.Eq:
            return invoke(body, lists.equal, left, right, pure=True)
        return compared(body, op, invoke(body, lists.order, left, right), number(0, INT))
    by_identity = has_none or getattr(kind, "cls", object).__eq__ is object.__eq__
    if op is not ast.Is and not (op is ast.Eq and by_identity):
        raise Refusal(f"{kind} can be compared only with `is`, or with == if it has eq=False")
    if left.known is not VARIES and right.known is not VARIES:
        setup = values.in_order(values.effects(left), values.effects(right))
        return after(setup, number(left.known is right.known, BOOL))
    both = body.converted(left, kind), body.converted(right, kind)
    return applied(BOOL, instruction("eq", kind), *both)


def _membership(body: Body, item: Value, node: ast.expr) -> Value:
    first, item = body.held(item)
    if isinstance(node, ast.Tuple | ast.List) and ast.Starred not in map(type, node.elts):
        held = [body.held(body.value(each)) for each in node.elts]
        setup, options = values.in_order(first, *[code for code, _ in held]), [o for _, o in held]
    else:
        items = body.value(node)
        if not (items.fixed and isinstance(items.type, ListOf) and len(items.known or ()) <= 4):
            if not isinstance(items.type, ListOf):
                raise Refusal(f"`in` needs a list, not {items.type}")
            return after(first, searched(body, lists.contains, items, item))
        setup, options = first, [body.constant(o, items.type.item) for o in items.known or ()]
    tests = [compared(body, ast.Eq, item, option) for option in options]
    if any(test.known is True for test in tests):
        return after(setup, number(True, BOOL))
    return after(setup, values.chained(True, tests))


def searched(body: Body, routine: Any, items: Value, item: Value) -> Value:
    """A list of bools may be searched for an int, and `[]` for anything."""
    wider = kinds.list_of(item.type)
    if kinds.stored_alike(items.type, wider):
        items = values.retyped(items, wider)
    return invoke(body, routine, items, item, pure=routine is not lists.index)


def chosen(body: Body, test: Value, then: Value, otherwise: Value) -> Value:
    kind = kinds.joined(then.type, otherwise.type)
    if kind is kinds.NAMED:
        raise Refusal("choosing between functions needs a Callable annotation")
    is_cheap = all(each.stable or each.name for each in (then, otherwise))
    then, otherwise = body.converted(then, kind), body.converted(otherwise, kind)
    pure = test.pure and then.pure and otherwise.pure
    if is_cheap and pure and not test.shape and kind.slot != wasm.VOID:
        return applied(kind, wasm.SELECT, then, otherwise, test)
    return body.result(kind, values.branch(test, then.code, otherwise.code, kind.slot), pure)


@handles(EXPRESSIONS, ast.IfExp)
def _conditional(body: Body, node: ast.IfExp, expected: Type | None) -> Value:
    test = body.test(node.test)
    if test.known is not VARIES:
        taken = body.value(node.body if test.known else node.orelse, expected)
        return after(values.effects(test), taken)
    arms = [body.value(arm, expected) for arm in (node.body, node.orelse)]
    if isinstance(expected, kinds.Signature):
        arms = [body.converted(arm, expected) for arm in arms]
    return chosen(body, test, *arms)


@handles(EXPRESSIONS, ast.BoolOp)
def _either(body: Body, node: ast.BoolOp, expected: Type | None) -> Value:
    decisive, parts = isinstance(node.op, ast.Or), []
    for operand in node.values:
        parts.append(body.value(operand, expected))
        if values.truth(parts[-1]).known == decisive:
            break
    if all(part.type is BOOL for part in parts):
        return values.chained(decisive, parts)
    result = parts.pop()
    for part in reversed(parts):
        if part.known is not VARIES:
            result = after(values.effects(part), result)
            continue
        setup, part = body.held(part)
        arms = (part, result) if decisive else (result, part)
        result = after(setup, chosen(body, values.truth(part), *arms))
    return result
