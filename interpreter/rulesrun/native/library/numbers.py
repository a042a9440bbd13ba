"""Python's arithmetic, where WebAssembly's differs."""

from __future__ import annotations

import math
import sys

from rulesrun.native.library import raw
from rulesrun.subset import Unsigned

_COMPENSATES = sys.version_info >= (3, 12)


def floor_divide(dividend: int, divisor: int) -> int:
    if raw.is_constant(divisor) and divisor > 0:
        sign = dividend >> 63
        size: Unsigned = dividend ^ sign
        return size // divisor ^ sign
    whole = raw.quotient(dividend, divisor)
    return whole - ((whole * divisor != dividend) & (dividend ^ divisor < 0))


def modulo(dividend: int, divisor: int) -> int:
    rest = raw.remainder(dividend, divisor)
    if raw.is_constant(divisor) and divisor > 0:
        return rest + (rest >> 63 & divisor)
    return rest + divisor * ((rest != 0) & (rest ^ divisor < 0))


def divide(dividend: float, divisor: float) -> float:
    if divisor == 0:
        raw.trap()
    return raw.quotient(dividend, divisor)  # type: ignore[arg-type]


def square_root(number: float) -> float:
    if number < 0:
        raw.trap()
    return raw.root(number)


def bit_length(number: int) -> int:
    return 64 - raw.leading_zeros(number)


def bit_count(number: int) -> int:
    return raw.ones(number)


def float_sum(total: float, numbers: list[float]) -> float:
    """Rounds as the running Python's `sum` does, which since 3.12 is by Neumaier's method."""
    lost = 0.0
    for number in numbers:
        rounded = total + number
        if _COMPENSATES and abs(total) >= abs(number):
            lost += (total - rounded) + number
        elif _COMPENSATES:
            lost += (number - rounded) + total
        total = rounded
    return total + lost if 0 < abs(lost) < math.inf else total
