"""Intervals and tests.

Every figure is a ratio of two sums over games: each game adds a whole number `x` above the line
and `y` below it. Seats and events within a game are not independent, but games are, so the
variance comes from each game's residual `x - ratio * y`. Sums are whole numbers, so they are the
same however the games were split among workers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, mul
from statistics import NormalDist
from typing import NamedTuple, TypedDict

CONFIDENCE = 0.95
# The chance of any false claim, in each of a report's two families: fairness, and items.
RISK = (1 - CONFIDENCE) / 2
# No test is made on fewer games than this: the approximations below would not hold.
FEWEST_GAMES = 20
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
# Student's t for 1 to 4 degrees of freedom, where the formula is too far out.
_SMALL_T = (12.706, 4.303, 3.182, 2.776)

# One figure's x and y, game by game.
Columns = tuple[Sequence[int], Sequence[int]]


class Estimate(TypedDict):
    """`low` and `high` are None when there is too little to go on."""

    value: float
    low: float | None
    high: float | None
    games: int


class Sums(NamedTuple):
    # Games in which y is not 0.
    games: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0

    @classmethod
    def of(cls, columns: Columns) -> Sums:
        xs, ys = columns
        games = len(ys) - ys.count(0)
        return cls(games, sum(xs), sum(ys), dot(xs, xs), dot(xs, ys), dot(ys, ys))

    def plus(self, other: Sums) -> Sums:
        return Sums(*map(add, self, other))

    def scaled(self, by: int) -> Sums:
        """As if every y were this many times larger."""
        return Sums(self.games, self.x, self.y * by, self.xx, self.xy * by, self.yy * by * by)

    @property
    def ratio(self) -> float:
        return self.x / self.y

    @property
    def variance(self) -> float:
        """Of the ratio."""
        squares = self.xx * self.y**2 - 2 * self.xy * self.x * self.y + self.yy * self.x**2
        return squares * self.games / (self.y**4 * max(1, self.games - 1))


class Products(NamedTuple):
    """How two figures vary together from game to game."""

    xx: int = 0
    xy: int = 0
    yx: int = 0
    yy: int = 0

    @classmethod
    def of(cls, first: Columns, second: Columns) -> Products:
        return cls(*(dot(one, other) for one in first for other in second))

    def plus(self, other: Products) -> Products:
        return Products(*map(add, self, other))

    def scaled(self, first: int, second: int) -> Products:
        """As if each figure's every y were so many times larger."""
        return Products(self.xx, self.xy * second, self.yx * first, self.yy * first * second)


def mean(sums: Sums, least: float = -math.inf) -> Estimate | None:
    """`least` is what the figure can't be below."""
    if not sums.y:
        return None
    return around(sums.ratio, sums.variance, sums.games, least)


def share(sums: Sums, unit: int = 1) -> Estimate | None:
    """Wilson's interval, which stays honest near 0 and 1. One trial adds `unit` to y."""
    if not sums.y:
        return None
    p, n = sums.ratio, _effective_trials(sums, unit)
    centre = (p + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n * n)) / (1 + _Z**2 / n)
    return _estimate(p, max(0.0, centre - reach), min(1.0, centre + reach), sums.games)


def share_p_value(sums: Sums, expected: float, unit: int = 1) -> float:
    """The chance of a share this far from `expected`: a likelihood-ratio test, with a correction
    for continuity."""
    if sums.games < FEWEST_GAMES or not 0 < expected < 1:
        return 1.0
    n, gap = _effective_trials(sums, unit), sums.ratio - expected
    p = expected + math.copysign(max(0.0, abs(gap) - 0.5 / n), gap)
    return math.erfc(math.sqrt(max(0.0, n * _divergence(p, expected))))


def sure_p_value(sums: Sums, expected: float) -> float:
    """As `share_p_value`, by Hoeffding's bound, which is blunter but holds for any few games."""
    if not sums.y or not 0 < expected < 1:
        return 1.0
    return min(1.0, 2 * math.exp(-sums.games * _divergence(sums.ratio, expected)))


def difference(
    first: Sums, second: Sums, both: Products, is_share: bool
) -> tuple[Estimate | None, float]:
    """The second figure less the first, measured on the same games, and its p-value."""
    if not first.y or not second.y:
        return None, 1.0
    games = min(first.games, second.games)
    together = (
        both.xx * first.y * second.y
        - both.xy * first.y * second.x
        - both.yx * first.x * second.y
        + both.yy * first.x * second.x
    )
    most = max(first.games, second.games)
    covariance = together * most / ((first.y * second.y) ** 2 * max(1, most - 1))
    variance = max(0.0, first.variance + second.variance - 2 * covariance)
    if is_share:
        # Never having seen a thing happen is no proof that it can't.
        variance += 1 / first.games**2 + 1 / second.games**2
    gap = (second.x * first.y - first.x * second.y) / (first.y * second.y)
    most_change = 1 if is_share else math.inf
    estimate = around(gap, variance, games, -most_change, most_change)
    return estimate, t_test(gap, variance, games)


def t_test(gap: float, variance: float, games: int) -> float:
    """The chance of a mean this far from nothing."""
    if games < FEWEST_GAMES or not gap:
        return 1.0
    if not variance:
        return 0.0
    # Wallace's approximation turns Student's t into a normal deviate.
    freedom = games - 1
    z_squared = (freedom - 0.5) * math.log1p(gap * gap / variance / freedom)
    return math.erfc(math.sqrt(z_squared / 2))


def beyond_noise(p_values: Sequence[float], risk: float) -> list[bool]:
    """Holm's method: the chance that any at all passes by luck is at most `risk`."""
    passed = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] * (len(p_values) - rank) > risk:
            break
        passed[index] = True
    return passed


def _divergence(p: float, expected: float) -> float:
    return sum(a * math.log(a / b) for a, b in ((p, expected), (1 - p, 1 - expected)) if a)


def dot(one: Sequence[int], other: Sequence[int]) -> int:
    total: int = sum(map(mul, one, other))
    return total


def _effective_trials(sums: Sums, unit: int) -> float:
    """How many independent trials would vary this much, but no more than were made."""
    p, trials = sums.ratio, sums.y / unit
    if not sums.variance or sums.games < FEWEST_GAMES:
        return min(trials, sums.games)
    return min(trials, p * (1 - p) / sums.variance)


def around(
    value: float, variance: float, games: int, least: float = -math.inf, most: float = math.inf
) -> Estimate:
    if games < 2:
        return _estimate(value, None, None, games)
    freedom = games - 1
    if freedom <= len(_SMALL_T):
        t = _SMALL_T[freedom - 1]
    else:
        t = math.sqrt(freedom * math.expm1(_Z**2 / (freedom - 0.5)))
    reach = t * math.sqrt(variance)
    return _estimate(value, max(least, value - reach), min(most, value + reach), games)


def _estimate(value: float, low: float | None, high: float | None, games: int) -> Estimate:
    return {
        "value": round(value, 6),
        "low": None if low is None else round(low, 6),
        "high": None if high is None else round(high, 6),
        "games": games,
    }
