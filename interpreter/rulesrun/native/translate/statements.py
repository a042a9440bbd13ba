"""Statements other than loops. One that returns a list has it spliced into its block."""

from __future__ import annotations

import ast

from rulesrun.native import kinds, layout, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.kinds import INT
from rulesrun.native.library import lists
from rulesrun.native.translate import calls, places, values
from rulesrun.native.translate.body import STATEMENTS, Body, handles
from rulesrun.native.translate.functions import arranged, on_words
from rulesrun.native.translate.operators import arithmetic
from rulesrun.native.translate.places import Place
from rulesrun.native.translate.values import VARIES, Value, effects
from rulesrun.native.wasm import ESCAPE, Block, Code, Jump, Label
from rulesrun.subset import Fault

_FAULT_WORDS = {n: layout.FAULT + i * layout.WORD for i, n in enumerate(layout.FAULT_FIELDS)}


@handles(STATEMENTS, ast.Pass, ast.Assert)
def _nothing(body: Body, node: ast.stmt) -> Code:
    return ()


@handles(STATEMENTS, ast.Expr)
def _expression(body: Body, node: ast.Expr) -> Code:
    if isinstance(node.value, ast.Constant):
        return ()
    return values.in_order(effects(body.value(node.value)))


@handles(STATEMENTS, ast.Assign)
def _assign(body: Body, node: ast.Assign) -> Code:
    target = node.targets[0]
    if len(node.targets) > 1:
        setup, value = body.held(body.value(node.value, places.wanted_by(body, target)))
        return setup, [places.assign(body, each, value) for each in node.targets]
    if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
        held = [body.held(body.value(each)) for each in node.value.elts]
        return [code for code, _ in held], places.assign(body, target, [each for _, each in held])
    if isinstance(target, ast.Attribute | ast.Subscript):
        place = Place(body, target)
        return places.write(body, place, body.value(node.value, place.type))
    return places.assign(body, target, body.value(node.value, places.wanted_by(body, target)))


@handles(STATEMENTS, ast.AnnAssign)
def _declare(body: Body, node: ast.AnnAssign) -> Code:
    if not isinstance(node.target, ast.Name):
        raise Refusal("only a name can be annotated")
    name = node.target.id
    kind = body.declared.setdefault(name, body.annotated(ast.unparse(node.annotation)))
    if node.value is None:
        body.variable(name, kind)
        return ()
    return body.assign(name, body.value(node.value, kind))


@handles(STATEMENTS, ast.AugAssign)
def _update(body: Body, node: ast.AugAssign) -> Code:
    place = None if isinstance(node.target, ast.Name) else Place(body, node.target)
    setup, old = (place.setup, place.read()) if place else ((), body.value(node.target))
    if isinstance(old.type, kinds.ListOf):
        if not isinstance(node.op, ast.Add):
            raise Refusal("the only such operation on a list is +=")
        return setup, calls.extend(body, places.changeable(old), node.value).code
    new = arithmetic(body, type(node.op), old, body.value(node.value))
    body.size += 1
    return setup, place.write(new) if place else places.assign(body, node.target, new)


@handles(STATEMENTS, ast.Delete)
def _delete(body: Body, node: ast.Delete) -> Code:
    return [effects(_deleted(body, target)) for target in node.targets]


def _deleted(body: Body, target: ast.expr) -> Value:
    match target:
        case ast.Subscript(owner, ast.Slice(lower, None, None)):
            items = places.changeable(body.value(owner))
            return on_words(body, lists.cut, items.type, items, places.bound(body, lower, 0))
        case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
            items = places.changeable(body.value(owner))
            return on_words(body, lists.pop, items.type, items, body.value(index))
    raise Refusal("only `del items[i]` and `del items[i:]` are in the subset")


@handles(STATEMENTS, ast.If)
def _if(body: Body, node: ast.If) -> Code:
    test = body.test(node.test)
    if test.known is not VARIES:
        taken = body.block(node.body if test.known else node.orelse)
        return taken if test.pure else [effects(test), *taken]
    then, then_ended = body.block(node.body), body.ended
    otherwise = body.block(node.orelse)
    body.ended &= then_ended
    body.size += 1
    return (values.branch(test, then, otherwise),)


@handles(STATEMENTS, ast.Break, ast.Continue)
def _leave(body: Body, node: ast.stmt) -> Code:
    body.ended = True
    return Jump(body.loops[-1][isinstance(node, ast.Continue)])


@handles(STATEMENTS, ast.Return)
def _return(body: Body, node: ast.Return) -> Code:
    value = body.value(node.value, body.unit.result) if node.value else values.NOTHING
    value = body.converted(value, body.unit.result)
    code = value.code, Jump(body.exit)
    body.returns.append((code, value))
    body.ended = True
    return code


@handles(STATEMENTS, ast.Raise)
def _raise(body: Body, node: ast.Raise) -> Code:
    setup: Code = ()
    if isinstance(node.exc, ast.Call) and body.value(node.exc.func).known is Fault:
        defaults = dict.fromkeys(layout.FAULT_FIELDS[1:], 0)
        setup, given = arranged(body, node.exc, dict.fromkeys(_FAULT_WORDS, INT), defaults)
    elif node.exc is None and body.caught:
        given = body.caught[-1].known
    elif isinstance(node.exc, ast.Name) and body.lookup(node.exc.id).type is kinds.CAUGHT:
        given = body.lookup(node.exc.id).known
    else:
        raise Refusal("only Fault can be raised")
    zero = values.number(0, INT)
    held = [body.held(body.converted(given.get(name, zero), INT)) for name in _FAULT_WORDS]
    stores = [
        values.store(wasm.i32(0), address, each)
        for address, (_, each) in zip(_FAULT_WORDS.values(), held, strict=True)
    ]
    body.raises = body.ended = True
    body.size += 3
    return setup, [code for code, _ in held], stores, wasm.i32(1), wasm.SET_FAULTED, Jump(ESCAPE)


@handles(STATEMENTS, ast.Try)
def _try(body: Body, node: ast.Try) -> Code:
    match node:
        case ast.Try(handlers=[ast.ExceptHandler(ast.expr() as kind) as handler], finalbody=[]):
            if body.value(kind).known is not Fault:
                raise Refusal("only Fault can be caught")
        case _:
            raise Refusal("`try` takes one `except Fault`, and no `finally`")
    outer, body.unguarded_calls = (body.raises, body.unguarded_calls), set()
    tried, ended = body.block(node.body), body.ended
    body.raises, body.unguarded_calls = outer
    otherwise = [] if ended else body.block(node.orelse)
    ended = body.ended
    held = {
        name: body.held(Value(INT, values.load(INT, wasm.i32(0), address)))
        for name, address in _FAULT_WORDS.items()
    }
    body.caught.append(Value(kinds.CAUGHT, (), True, {n: each for n, (_, each) in held.items()}))
    if handler.name:
        body.names[handler.name] = body.caught[-1]
    handled = [code for code, _ in held.values()], body.block(handler.body)
    body.caught.pop()
    body.ended &= ended
    body.size += 5
    passed, end = Label(), Label()
    guarded = Block(ESCAPE, (tried, Jump(passed))), wasm.i32(0), wasm.SET_FAULTED
    return Block(end, (Block(passed, (guarded, handled, Jump(end))), otherwise))
