"""Features are hashed into one list of weights, so that any game fits it.

All the arithmetic here is exactly rounded, so every machine learns and chooses alike. That rules
out `math.exp`, and `sum` of floats, which differs between versions of Python.
"""

from __future__ import annotations

import math

from attrs import define

from rulesrun.engine.bots.expert.senses import AMOUNT, LABEL, Dial

WEIGHTS = 1 << 16
_KEY = (1 << 28) - 1
_EXACT_UP_TO = 12
_LARGEST_SIZE = 400


@define(eq=False)
class Features:
    """Adds up their weights. To be learnt from, they must be kept too."""

    weights: list[float]
    are_kept: bool
    slots: list[int]
    amounts: list[float]
    total: float = 0.0

    def add(self, key: int, amount: float = 1.0) -> None:
        slot = key & WEIGHTS - 1
        self.total += self.weights[slot] * amount
        if self.are_kept:
            self.slots.append(slot)
            self.amounts.append(amount)

    def add_number(self, key: int, number: int) -> None:
        """Both as an amount and as a value of its own."""
        self.add(key + band(number))
        if number > 1 or number < -1:
            self.add(key - 200, size(number))

    def add_dial(self, key: int, dial: Dial, value: int, seat: int, seats: int) -> None:
        key = joined(key, dial.slot)
        if dial.holds == AMOUNT:
            self.add_number(key, value)
        else:
            self.add(key + (value if dial.holds == LABEL or value < 0 else (value - seat) % seats))

    def take_total(self) -> float:
        total, self.total = self.total, 0.0
        return total


def new_features(weights: list[float], are_kept: bool) -> Features:
    return Features(weights, are_kept, [], [])


def joined(key: int, part: int) -> int:
    return (key * 3 + part + 1 & _KEY) * 0x9E3779B1 >> 17 & _KEY


def band(number: int) -> int:
    """Small numbers are told apart exactly, and large ones to within a quarter."""
    length = abs(number)
    if length <= _EXACT_UP_TO:
        return number
    bits = length.bit_length()
    found = 4 * bits + (length >> bits - 3) - 9
    return found if number > 0 else -found


def size(number: int) -> float:
    root = math.sqrt(min(abs(number), _LARGEST_SIZE)) / 2
    return root if number > 0 else -root


def shares(scores: list[float], sharpness: float) -> list[float]:
    """The softmax: each score's chance of being picked."""
    best, total = max(scores), 0.0
    found = scores.copy()
    for place, score in enumerate(scores):
        share = max(0.0, 1 + (score - best) * sharpness / 32)
        for _ in range(5):
            share *= share
        found[place] = share
        total += share
    for place in range(len(found)):
        found[place] /= total
    return found


def drawn(chances: list[float], luck: float) -> int:
    for place, chance in enumerate(chances):
        luck -= chance
        if luck < 0:
            return place
    return chances.index(max(chances))
