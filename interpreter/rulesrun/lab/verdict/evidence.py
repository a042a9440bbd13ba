"""When a verdict may claim something, though it compares many things and looks several times.

Each family of claims has a share of the one risk. A family is looked at no more than LOOKS times,
and each look gets an equal part of that share, so it does no harm to stop at any of them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from attrs import frozen

from rulesrun.lab import estimates
from rulesrun.lab.estimates import Estimate, Sums

LOOKS = 5
# In hundredths. They add up to 1 report in 20.
_RISKS = {"seats": 1, "cards": 1.5, "moves": 0.5, "skill": 0.5, "strategies": 0.5, "changes": 1}
_STANDARD_ERRORS = 1.96


def risk_of(family: str, parts: int) -> float:
    """For one of so many equal parts of a family, such as a look at one version of a game."""
    return _RISKS[family] / 100 / parts


@frozen
class Effect:
    """What something gains a player, on average."""

    value: float
    variance: float
    trials: int

    @classmethod
    def of(cls, sums: Sums, unit: int, stake: float) -> Effect | None:
        """One trial adds `unit` to y, and can gain about `stake`."""
        if not sums.y:
            return None
        trials = sums.y // unit
        # Never having seen it turn a game is no proof that it can't.
        return cls(sums.ratio, sums.variance + 2 * (stake / trials) ** 2, sums.games)

    @classmethod
    def of_share(cls, share: Estimate) -> Effect:
        width = (share["high"] or 1) - (share["low"] or 0)
        return cls(share["value"], (width / 2 / _STANDARD_ERRORS) ** 2, share["games"])

    @property
    def reach(self) -> float:
        """Half the width of its interval."""
        return _STANDARD_ERRORS * math.sqrt(self.variance)

    @property
    def p_value(self) -> float:
        return estimates.t_test(self.value, self.variance, self.trials)

    def estimate(self, most: float) -> Estimate:
        return estimates.around(self.value, self.variance, self.trials, -most, most)

    def less(self, other: Effect) -> Effect:
        """Taken as unrelated, which errs towards doubt when both come from the same deals."""
        trials = min(self.trials, other.trials)
        return Effect(self.value - other.value, self.variance + other.variance, trials)


NO_EFFECT = Effect(0.0, 0.0, 1 << 62)


def which_are_clear(effects: Sequence[Effect], risk: float, least: float) -> list[bool]:
    """Those that luck can't explain, and that are large enough to matter."""
    passed = estimates.beyond_noise([effect.p_value for effect in effects], risk)
    return [has and abs(e.value) >= least for has, e in zip(passed, effects, strict=True)]
