"""What code in the compilable subset of Python uses besides Python itself.

These are the definitions that run as plain Python. native/ gives each the same meaning in
WebAssembly, where memory is handed out in order and taken back only through `release`.
"""

from __future__ import annotations

import functools
import types
import typing
from collections.abc import Callable, Hashable
from typing import Annotated, Any, TypeVar

import attrs

_Value = TypeVar("_Value")
_Key = TypeVar("_Key", bound=Hashable)

# From 0 to 2**64 - 1. Whatever could leave that range is followed by `& ALL_BITS`.
Unsigned = Annotated[int, "unsigned"]
ALL_BITS: Unsigned = (1 << 64) - 1
# Replaced whole and never changed in place, so clones can share it.
Shared = Annotated[_Value, "shared"]

_MEMO_ENTRIES = 20_000


class Fault(Exception):
    """The one way to stop. The details are numbers, whose meaning depends on `kind`."""

    def __init__(self, kind: int, first: int = 0, second: int = 0, third: int = 0) -> None:
        super().__init__(kind, first, second, third)
        self.kind, self.first, self.second, self.third = kind, first, second, third


class Memo(dict[_Key, _Value]):
    """Results that outlast `release`. It may forget any, so they must be the same if worked out
    again. Only `get` and `keep` are in the subset, and a key is an int or `tuple(a_list)`."""

    def keep(self, key: _Key, value: _Value) -> None:
        if len(self) >= _MEMO_ENTRIES:
            self.clear()
        self[key] = value


def mark() -> int:
    """The point that memory has reached."""
    return 0


def release(point: int) -> None:
    """Frees all that was made since `point`. Nothing older may refer to it, so an older list must
    not have grown meanwhile."""


def tidy(point: int, value: _Value) -> _Value:
    """If much has been made since `point`, frees all of that but `value`, which moves.

    It is also where compiled code stops for Ctrl-C, so every long loop calls it.
    """
    return value


def clone(value: _Value) -> _Value:
    """A copy of an instance of a class, as deep as its fields' annotations ask for."""
    return _cloner(value.__class__)(value)  # type: ignore[no-any-return, arg-type]


@functools.cache
def _cloner(cls: type) -> Callable[[Any], Any]:
    hints = typing.get_type_hints(cls, include_extras=True)
    lines = ["def copy(old):", " new = make(cls)"]
    for field in attrs.fields(cls):
        lines.append(f" new.{field.name} = {_copy_of(f'old.{field.name}', hints[field.name])}")
    names: dict[str, Any] = {"make": object.__new__, "cls": cls, "clone": clone}
    exec("\n".join([*lines, " return new"]), names)
    return names["copy"]  # type: ignore[no-any-return]


def _copy_of(value: str, hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is list:
        item = _copy_of("item", arguments[0])
        if item == "item.copy()":
            return f"[*map(list.copy, {value})]"
        return f"{value}.copy()" if item == "item" else f"[{item} for item in {value}]"
    if origin in (types.UnionType, typing.Union):
        copy = _copy_of(value, arguments[0])
        return value if copy == value else f"(None if {value} is None else {copy})"
    return f"clone({value})" if origin is None and attrs.has(hint) else value
