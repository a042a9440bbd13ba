"""Classes that become dataclasses when first used.

There are hundreds of kinds of node and operation. A game uses a quarter of them, and making the
rest would be a tenth of the time that a command takes to start.
"""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable
from typing import Any, Self

_waiting: dict[type, Callable[[Any], None]] = {}
_lock = threading.Lock()


class Deferrable:
    def __new__(cls, *values: Any, **named: Any) -> Self:
        if cls in _waiting:
            complete(cls)
        return object.__new__(cls)


def defer(cls: type[Deferrable], then: Callable[[Any], None]) -> None:
    """`then` is given the class once it has its fields."""
    _waiting[cls] = then


def complete(cls: type) -> None:
    if cls not in _waiting:
        return
    with _lock:
        for each in reversed(cls.__mro__):
            if each in _waiting:
                # Without one, dataclass() spends most of its time making one up.
                each.__doc__ = each.__doc__ or each.__name__
                _waiting[each](dataclasses.dataclass(each, eq=False, repr=False))
                del _waiting[each]
