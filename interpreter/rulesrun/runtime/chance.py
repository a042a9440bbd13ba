"""The one random generator of a game: SplitMix64, whose whole state is a 64-bit integer.

A number below n is the top 64 bits of output * n. A shuffle is Fisher-Yates, from the top down.
"""

from __future__ import annotations

import operator

_MASK = (1 << 64) - 1


def below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number from 0 to bound - 1."""
    state = mixed = (state + 0x9E3779B97F4A7C15) & _MASK
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
    return state, ((mixed ^ (mixed >> 31)) * bound) >> 64


def shuffle(state: int, items: list[int]) -> int:
    """Shuffles in place and returns the next state."""
    for last in range(len(items) - 1, 0, -1):
        state, other = below(state, last + 1)
        items[last], items[other] = items[other], items[last]
    return state


def from_seed(seed: int) -> int:
    return operator.index(seed) & _MASK


def branch(state: int, number: int) -> int:
    """A state whose outputs are unrelated to those of `state`, and of its other branches."""
    return below(below(state, 1 << 64)[1] ^ (number + 1), 1 << 64)[1]
