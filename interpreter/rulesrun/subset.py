"""What code in the compilable subset of Python uses besides Python itself.

These are the definitions that run as plain Python. native/ gives each the same meaning in
WebAssembly, where memory is handed out in order and taken back only through `release`.
"""

from __future__ import annotations

import functools
import inspect
import sys
import threading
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


class _Thread(threading.local):
    on_tidy: Callable[[], None] | None = None


this_thread = _Thread()


def mark() -> int:
    """The point that memory has reached."""
    return 0


def release(point: int) -> None:
    """Frees all that was made since `point`. Nothing older may refer to it, so an older list must
    not have grown meanwhile."""


def tidy(point: int, value: _Value) -> _Value:
    """If much has been made since `point`, frees all of that but `value`, which moves.

    It is also where work can be broken off, as for Ctrl-C, so every long loop calls it.
    """
    if this_thread.on_tidy:
        this_thread.on_tidy()
    return value


def keep_only(point: int, value: _Value) -> _Value:
    """Frees all that was made since `point` but `value`, which moves."""
    return value


def clone(value: _Value) -> _Value:
    """A copy of an instance of a class, as deep as its fields' annotations ask for."""
    return _cloner(value.__class__)(value)  # type: ignore[no-any-return, arg-type]


@functools.cache
def _cloner(cls: type) -> Callable[[Any], Any]:
    lines = ["def copy(old):", " new = make(cls)"]
    lines += [f" new.{name} = {copy}" for name, copy in field_copies(cls).items()]
    names: dict[str, Any] = {"make": object.__new__, "cls": cls, "clone": clone}
    exec("\n".join([*lines, " return new"]), names)
    return names["copy"]  # type: ignore[no-any-return]


def field_copies(cls: type) -> dict[str, str]:
    """For each field, the expression that copies it from `old`."""
    return {name: _copy_of(f"old.{name}", hint) for name, hint in field_hints(cls).items()}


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


@functools.cache
def field_hints(cls: type) -> dict[str, Any]:
    hints = {}
    for field in attrs.fields(cls):
        owner = next(base for base in cls.__mro__ if field.name in inspect.get_annotations(base))
        hints[field.name] = resolved(field.type, vars(sys.modules[owner.__module__]))
    return hints


def resolved(annotation: object, names: dict[str, Any]) -> Any:
    """What an annotation means in the module whose globals are `names`."""
    if not isinstance(annotation, str):
        return annotation
    found: dict[str, Any] = {}
    while True:
        try:
            return eval(annotation, names, found)
        except NameError as error:
            found[str(error.name)] = _class_named(str(error.name), names.get("__name__", __name__))


def _class_named(name: str, user: str) -> type:
    """A class imported only under TYPE_CHECKING: the one whose module is nearest to `user`."""
    nearness: dict[type, int] = {}
    path = user.split(".")
    for module_name, module in list(sys.modules.items()):
        shared = sum(module_name.split(".")[: n + 1] == path[: n + 1] for n in range(len(path)))
        if shared and isinstance(cls := vars(module).get(name), type):
            nearness[cls] = max(shared, nearness.get(cls, 0))
    nearest = [cls for cls, shared in nearness.items() if shared == max(nearness.values())]
    if len(nearest) != 1:
        raise NameError(f"{len(nearest) or 'no'} classes near {user} are named {name}")
    return nearest[0]
