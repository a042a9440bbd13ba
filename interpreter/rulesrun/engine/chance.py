"""The one random generator of a game: SplitMix64, whose whole state is a 64-bit integer.

A number below n is the top 64 bits of output * n. A shuffle is Fisher-Yates, from the top down.
"""

from __future__ import annotations

from rulesrun.subset import ALL_BITS, Unsigned

_STRIDE: Unsigned = 0x9E3779B97F4A7C15
_FIRST_MIXER: Unsigned = 0xBF58476D1CE4E5B9
_SECOND_MIXER: Unsigned = 0x94D049BB133111EB
_FRACTIONS = 1 << 30


def advanced(state: Unsigned) -> Unsigned:
    return (state + _STRIDE) & ALL_BITS


def output(state: Unsigned) -> Unsigned:
    mixed = ((state ^ (state >> 30)) * _FIRST_MIXER) & ALL_BITS
    mixed = ((mixed ^ (mixed >> 27)) * _SECOND_MIXER) & ALL_BITS
    return mixed ^ (mixed >> 31)


def below(state: Unsigned, bound: int) -> int:
    """The number from 0 to `bound` - 1 that this state gives. It is multiplied in two halves, so
    that nothing passes 64 bits."""
    bits = output(state)
    return ((bits >> 32) * bound + (((bits & 0xFFFFFFFF) * bound) >> 32)) >> 32


def fraction(state: Unsigned) -> float:
    """The number from 0 up to 1 that this state gives."""
    return below(state, _FRACTIONS) / _FRACTIONS


def shuffle(state: Unsigned, items: list[int]) -> Unsigned:
    """Shuffles in place and returns the next state."""
    for last in range(len(items) - 1, 0, -1):
        state = advanced(state)
        other = below(state, last + 1)
        items[last], items[other] = items[other], items[last]
    return state


def branch(state: Unsigned, number: int) -> Unsigned:
    """A state whose outputs are unrelated to those of `state`, and of its other branches."""
    return output(advanced(output(advanced(state)) ^ (number + 1)))
