"""The state of a translation: the whole program's, and that of one function's body."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from typing import Any, TypeVar

from attrs import define, field

from rulesrun.native import kinds, wasm
from rulesrun.native.errors import Refusal
from rulesrun.native.image import MISFITS, Image
from rulesrun.native.kinds import BOOL, FLOAT, INT, NAMED, NONE, UNSIGNED, Only, Signature, Type
from rulesrun.native.translate import values
from rulesrun.native.translate.source import Definition, Sources
from rulesrun.native.translate.values import NOTHING, VARIES, Value, after, effects
from rulesrun.native.wasm import VOID, Code, Function, Label, Local

_Handler = TypeVar("_Handler", bound=Callable[..., Any])
# By class of node. The modules that fill these call each other only through a Body.
EXPRESSIONS: dict[Any, Callable[[Body, Any, Type | None], Value]] = {}
STATEMENTS: dict[Any, Callable[[Body, Any], Code]] = {}


def handles(table: dict[Any, Any], *keys: object) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        table.update(dict.fromkeys(keys, handler))
        return handler

    return register


@define(eq=False)
class Unit:
    """A function, for certain types of arguments and perhaps certain values of some."""

    definition: Definition
    arguments: list[Value]
    result: Type
    bound: dict[Type, Type]
    function: Function
    value: Value | None = None  # Its body as an expression, once translated.
    size: int = 0


@define
class Program:
    types: kinds.Types
    static: Image
    sources: Sources
    stressed: bool
    units: dict[object, Unit] = field(factory=dict)
    under_way: list[Definition] = field(factory=list)
    put_off: list[Unit] = field(factory=list)
    indirect: dict[Signature, Function] = field(factory=dict)
    cloners: dict[type, Any] = field(factory=dict)


class Widened(Exception):
    """A local has turned out to need a wider type, so its function is translated again."""


class Body:
    def __init__(self, program: Program, unit: Unit, declared: dict[str, Type]) -> None:
        self.program, self.unit, self.types = program, unit, program.types
        self.definition = unit.definition
        self.declared = declared
        self.names: dict[str, Value] = {}
        self.borrowed: list[str] = []  # Names that a comprehension or lambda is using.
        self.loops: list[tuple[Label, Label]] = []  # Where `break` and `continue` go.
        self.exit = Label()
        self.returns: list[tuple[Code, Value]] = []
        self.caught: list[Value] = []
        self.size = 0
        self.repeats = 0  # How many loops of any kind are around this point.
        self.ended = False  # Whether this point can't be reached.
        self.raises = False
        self.unguarded_calls: set[Function] = set()

    def value(self, node: ast.expr, expected: Type | None = None) -> Value:
        """`expected` is only a hint, for lists that are made on the spot."""
        size = self.size
        try:
            value = _handler(EXPRESSIONS, node)(self, node, expected)
        except Refusal as refusal:
            self.place(refusal, node.lineno)
            raise
        self.size = size if value.fixed else self.size + (not value.name)
        return value

    def typed(self, node: ast.expr, kind: Type) -> Value:
        return self.converted(self.value(node, kind), kind)

    def test(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            decisive, parts = isinstance(node.op, ast.Or), []
            for part in node.values:
                parts.append(self.test(part))
                if parts[-1].known == decisive:
                    break
            return values.chained(decisive, parts)
        return values.truth(self.value(node))

    def block(self, nodes: list[ast.stmt]) -> list[Code]:
        self.ended = False
        codes: list[Code] = []
        for node in nodes:
            try:
                code = _handler(STATEMENTS, node)(self, node)
            except Refusal as refusal:
                self.place(refusal, node.lineno)
                raise
            codes += code if isinstance(code, list) else [code] if code else []
            if self.ended:
                break
        return codes

    def place(self, refusal: Refusal, line: int) -> None:
        if not self.definition.is_library:
            refusal.place(self.definition.file, line)

    def annotated(self, annotation: object) -> Type:
        written = self.types.written(annotation, self.definition.function.__globals__)
        return kinds.filled(written, self.unit.bound)

    def lookup(self, name: str) -> Value:
        if name in self.names:
            return self.names[name]
        if name in self.definition.stores:
            raise Refusal(f"{name} has no value yet")
        names = self.definition.function.__globals__
        return self.global_value(names if name in names else vars(builtins), name)

    def global_value(self, names: dict[str, Any], name: str) -> Value:
        if name not in names:
            raise Refusal(f"{name} is not defined")
        value, annotation = names[name], names.get("__annotations__", {}).get(name)
        if annotation is None or "Final" in str(annotation) or callable(value):
            return self.constant(value)
        return self.constant(value, self.types.written(annotation, names))

    def constant(self, value: Any, kind: Type | None = None) -> Value:
        kind = kind or self._type_of(value)
        if kind in kinds.NUMBERS:
            return values.number(value, kind)
        try:
            code = () if kind.slot == VOID else wasm.i32(self.program.static.word(value, kind))
        except MISFITS as error:
            raise Refusal(f"this constant is not a {kind}: {error}") from error
        return Value(kind, code, True, value, True)

    def _type_of(self, value: Any) -> Type:
        if isinstance(value, int) and value >= 1 << 63:
            return UNSIGNED
        if isinstance(value, list | tuple):
            item = kinds.UNKNOWN
            for each in value:
                item = kinds.joined(item, self._type_of(each))
            return kinds.list_of(item)
        if callable(value) or isinstance(value, type(ast)):
            return NAMED
        return INT if type(value) is int else self.types.of(type(value))

    def converted(self, value: Value, kind: Type) -> Value:
        given = value.type
        if given is kind:
            return value
        if given is kinds.UNKNOWN and kind not in (INT, UNSIGNED):  # An item of an empty list.
            return Value(kind, wasm.TRAP)
        if given in kinds.NUMBERS and kind in (INT, UNSIGNED, FLOAT) and given is not FLOAT:
            if value.known is not VARIES:
                return after(effects(value), values.number(value.known, kind))
            code = wasm.EXTEND if given is BOOL else b""
            if kind is FLOAT:
                code += wasm.FROM_UNSIGNED if given is UNSIGNED else wasm.FROM_SIGNED
            return Value(kind, (value.code, code), value.pure, VARIES, value.stable)
        if given is NONE and kinds.is_reference(kind):
            return after(effects(value), self.constant(None, kind))
        if isinstance(kind, Only) and given is kinds.instance(kind.cls):
            return after(effects(value), self.constant(self.types.constants[kind.cls], kind))
        if (isinstance(given, Only) and kind is kinds.instance(given.cls)) or (
            given is NAMED and isinstance(kind, Signature)
        ):
            return after(effects(value), self.constant(value.known, kind))
        if isinstance(given, kinds.ListOf) and kinds.stored_alike(given, kind):
            self.settle(value, kind)
            return values.retyped(value, kind)
        raise Refusal(f"{kind} is needed here, not {given}")

    def settle(self, items: Value, kind: Type) -> None:
        """Gives a local that began as `[]` the type that it is now used as."""
        if items.name and kinds.is_vague(items.type) and not kinds.is_vague(kind):
            self.widen(items.name, kind)

    def widen(self, name: str, kind: Type) -> None:
        is_own = name in self.definition.stores and name not in self.borrowed
        if is_own and self.declared.get(name) is not kind:
            self.declared[name] = kind
            raise Widened

    def result(self, kind: Type, code: Code, pure: bool = False) -> Value:
        """Whatever gives a constant's class gives that constant."""
        if kind.slot != VOID:
            return Value(kind, code, pure)
        known = self.types.constants[kind.cls] if isinstance(kind, Only) else None
        return Value(kind, () if pure else code, pure, known, pure)

    def held(self, value: Value) -> tuple[Code, Value]:
        """Code that works the value out, and a way to use it any number of times afterwards."""
        if value.stable:
            return (), value
        if value.type.slot == VOID:
            return effects(value), Value(value.type, (), True, value.known, True)
        local = Local(value.type.slot)
        return (value.code, local.set), Value(value.type, local.get, True, VARIES, True)

    def variable(self, name: str, kind: Type, local: Local | None = None) -> Value:
        if kind.slot == VOID:
            value = NOTHING if kind is NONE else self.result(kind, (), True)
        else:
            stable = self.definition.stores[name] <= 1
            value = Value(kind, (local or Local(kind.slot)).get, True, VARIES, stable, name)
        self.names[name] = value
        return value

    def assign(self, name: str, value: Value) -> Code:
        kind = self.declared.get(name)
        if name == "_":  # It may stand for values of several types.
            return effects(value)
        if name not in self.names:
            value = self.converted(value, kind or value.type)
            if value.known is not VARIES and self.definition.stores[name] <= 1:
                self.names[name] = self.constant(value.known, value.type)
                return effects(value)
            if value.type is NAMED:
                raise Refusal(f"{name} needs a Callable annotation")
            self.variable(name, value.type)
        target = self.names[name]
        if target.type is not value.type and {target.type, value.type} != {INT, UNSIGNED}:
            wider = kinds.joined(target.type, value.type)
            if wider is not target.type and name not in self.definition.parameters:
                self.widen(name, wider)
        value = self.converted(value, target.type)
        if isinstance(target.code, wasm.Access):
            return value.code, target.code.local.set
        return effects(value)


def _handler(table: dict[Any, _Handler], node: ast.AST) -> _Handler:
    if type(node) in table:
        return table[type(node)]
    raise Refusal(f"`{ast.unparse(node).splitlines()[0]}` is not in the subset")
