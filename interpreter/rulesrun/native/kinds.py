"""The subset's types, read from annotations. Equal types are the same object."""

from __future__ import annotations

import functools
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any

import attrs
from attrs import frozen

from rulesrun import subset
from rulesrun.native.errors import Refusal
from rulesrun.native.layout import WORD
from rulesrun.native.wasm import F64, I32, I64, VOID


@frozen(eq=False)
class Type:
    name: str
    slot: bytes

    def __str__(self) -> str:
        return self.name


@frozen(eq=False)
class ListOf(Type):
    item: Type


@frozen(eq=False)
class Instance(Type):
    cls: type


@frozen(eq=False)
class Only(Type):
    """The class of one of the constants."""

    cls: type


@frozen(eq=False)
class Signature(Type):
    parameters: tuple[Type, ...]
    result: Type


@frozen(eq=False)
class MemoOf(Type):
    key: Type
    value: Type


class Variable(Type):
    """A TypeVar."""


INT, UNSIGNED, BOOL = Type("int", I64), Type("Unsigned", I64), Type("bool", I32)
FLOAT, NONE = Type("float", F64), Type("None", VOID)
UNKNOWN = Type("?", I64)  # The items of `[]`.
NAMED = Type("a function, class or module", VOID)
CAUGHT = Type("Fault", VOID)
WHOLE = (INT, UNSIGNED, BOOL, UNKNOWN)
NUMBERS = (*WHOLE, FLOAT)
_Type = typing.TypeVar("_Type", bound=Type)
_MADE: dict[object, Type] = {}


@functools.cache
def list_of(item: Type) -> ListOf:
    item = instance(item.cls) if isinstance(item, Only) else item
    return _made(ListOf, f"list[{item}]", I32, item)


def instance(cls: type) -> Instance:
    return _made(Instance, cls.__name__, I32, cls)


def _made(kind: Callable[..., _Type], *details: Any) -> _Type:
    if (kind, details) not in _MADE:
        _MADE[kind, details] = kind(*details)
    return typing.cast(_Type, _MADE[kind, details])


def is_reference(kind: Type) -> bool:
    return kind.slot == I32 and kind is not BOOL


def bare(hint: Any) -> Any:
    """The hint without `Shared` or `| None`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated and "unsigned" not in arguments:
        return bare(arguments[0])
    if origin in (types.UnionType, typing.Union) and arguments[1:] == (types.NoneType,):
        return bare(arguments[0])
    return hint


@frozen
class Field:
    type: Type
    offset: int


class Types:
    def __init__(self, constants: Iterable[object]) -> None:
        self.constants = {type(constant): constant for constant in constants}
        self._fields: dict[type, dict[str, Field]] = {}
        self._written: dict[tuple[object, int], Type] = {}

    def written(self, annotation: object, names: dict[str, Any]) -> Type:
        key = annotation, id(names)
        if key not in self._written:
            try:
                self._written[key] = self.of(subset.resolved(annotation, names))
            except NameError as error:
                raise Refusal(str(error)) from None
        return self._written[key]

    def of(self, hint: Any) -> Type:
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if hint in (None, types.NoneType, typing.NoReturn):
            return NONE
        if origin is typing.Annotated:
            return UNSIGNED if "unsigned" in arguments else self.of(arguments[0])
        if bare(hint) is not hint:
            kind = self.of(bare(hint))
            if isinstance(kind, Only):
                return instance(kind.cls)
            if is_reference(kind) or isinstance(kind, Variable):
                return kind
        elif origin is list or (origin is tuple and arguments[1:] == (...,)):
            return list_of(self.of(arguments[0]))
        elif origin is Callable and isinstance(arguments[0], list):
            taken, result = tuple(map(self.of, arguments[0])), self.of(arguments[1])
            name = f"Callable[[{', '.join(map(str, taken))}], {result}]"
            return _made(Signature, name, I32, taken, result)
        elif origin is subset.Memo:
            return _made(MemoOf, "Memo", I32, *map(self.of, arguments))
        elif isinstance(hint, typing.TypeVar):
            return _made(Variable, hint.__name__, VOID)
        elif origin is None and isinstance(hint, type):
            if hint in self.constants:
                return _made(Only, hint.__name__, VOID, hint)
            if attrs.has(hint):
                return instance(hint)
            if issubclass(hint, int | float):
                return BOOL if hint is bool else INT if issubclass(hint, int) else FLOAT
        raise Refusal(f"the type {getattr(hint, '__name__', hint)} is not in the subset")

    def fields(self, cls: type) -> dict[str, Field]:
        if cls not in self._fields:
            fields, offset = {}, 0
            for name, hint in subset.field_hints(cls).items():
                try:
                    fields[name] = Field(self.of(hint), offset)
                except Refusal as refusal:
                    raise Refusal(f"{cls.__name__}.{name}: {refusal}") from None
                offset += 0 if fields[name].type.slot == VOID else WORD
            self._fields[cls] = fields
        return self._fields[cls]

    def size(self, cls: type) -> int:
        return WORD * max(1, sum(each.type.slot != VOID for each in self.fields(cls).values()))


def joined(first: Type, second: Type) -> Type:
    """The type that can hold the values of both."""
    if first is second or second is UNKNOWN:
        return first
    if first is UNKNOWN:
        return second
    if first in NUMBERS and second in NUMBERS:
        return next(kind for kind in (FLOAT, UNSIGNED, INT) if kind in (first, second))
    if isinstance(first, ListOf) and isinstance(second, ListOf):
        return list_of(joined(first.item, second.item))
    for one, other in (first, second), (second, first):
        if isinstance(one, Only) and other in (NONE, instance(one.cls)):
            return instance(one.cls)
        if (other is NONE and is_reference(one)) or (other is NAMED and isinstance(one, Signature)):
            return one
    raise Refusal(f"{first} and {second} don't go together")


def stored_alike(given: Type, wanted: Type) -> bool:
    """Whether a word that holds a `given` can be read as a `wanted`."""
    if given is wanted or given is UNKNOWN:
        return True
    if isinstance(given, ListOf) and isinstance(wanted, ListOf):
        return stored_alike(given.item, wanted.item)
    return is_reference(wanted) if given is NONE else given in WHOLE and wanted in (INT, UNSIGNED)


def is_vague(kind: Type | None) -> bool:
    if isinstance(kind, ListOf):
        return is_vague(kind.item)
    return kind is UNKNOWN or isinstance(kind, Variable)


def match(pattern: Type, given: Type, bound: dict[Type, Type]) -> None:
    """Binds the variables in `pattern`. The first binding stands."""
    if isinstance(pattern, Variable):
        bound.setdefault(pattern, given)
    elif isinstance(pattern, ListOf) and isinstance(given, ListOf):
        match(pattern.item, given.item, bound)


def filled(pattern: Type, bound: dict[Type, Type]) -> Type:
    if bound and isinstance(pattern, ListOf):
        return list_of(filled(pattern.item, bound))
    return bound.get(pattern, pattern)
