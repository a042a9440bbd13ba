"""Whether the seats are fair, from the figures that `simulate` gives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulesrun.lab.estimates import FEWEST_GAMES, Estimate
from rulesrun.lab.figures import Key
from rulesrun.lab.wording import Data, ordinal, side_name

FAIR, UNFAIR, UNSURE, COOPERATIVE = "fair", "unfair", "too_few_games", "cooperative"
# Fair is within so many points of an equal share, and within this part of it.
_MOST_POINTS, _MOST_PART = 0.05, 0.2


class Place(NamedTuple):
    """A team, a seat or a place in the order of play."""

    name: str
    # The figure that moves with it in a tally.
    key: Key
    wins: Estimate
    fair_share: float
    is_clear: bool

    @property
    def edge(self) -> float:
        return self.wins["value"] - self.fair_share

    @property
    def tolerance(self) -> float:
        return min(_MOST_POINTS, _MOST_PART * self.fair_share)

    @property
    def is_surely_fair(self) -> bool:
        low, high = self.wins["low"] or 0, self.wins["high"] or 0
        return max(self.fair_share - low, high - self.fair_share) <= self.tolerance

    @property
    def is_surely_unfair(self) -> bool:
        low, high = self.wins["low"] or 0, self.wins["high"] or 0
        return self.is_clear and max(low - self.fair_share, self.fair_share - high) > self.tolerance


def places(report: Data) -> Iterator[Place]:
    """Partners count as one."""
    if not report["finished"]:
        return
    fair, is_seating = report["fair_share"], report["order_is_seating"]
    for row in report["by_team"]:
        side = row["seats"]
        name = "the team of " * (len(side) > 1) + side_name(side)
        yield Place(name, ("seat", side[0]), row["wins"], row["fair_share"], row["is_clear"])
    for seat, row in enumerate([] if report["by_team"] else report["by_seat"]):
        name = f"the {ordinal(seat)} player" if is_seating else side_name([seat])
        yield Place(name, ("seat", seat), row["wins"], fair, row["is_clear"])
    for order, row in enumerate([] if is_seating else report["by_order"]):
        name = f"whoever plays {ordinal(order)}"
        yield Place(name, ("order", order), row["wins"], fair, row["is_clear"])


def furthest_out(found: Iterable[Place]) -> Place:
    """Of two that are as far from a fair share, the one that is ahead."""
    return max(found, key=lambda place: (round(abs(place.edge), 4), place.edge))


def verdict(report: Data) -> str:
    if len(report["teams"]) == 1:
        return COOPERATIVE
    if report["finished"] < FEWEST_GAMES or not report["fair_share"]:
        return UNSURE
    doubtful = [place for place in places(report) if not place.is_surely_fair]
    return UNFAIR if any(place.is_clear for place in doubtful) else UNSURE if doubtful else FAIR


def is_settled(report: Data) -> bool:
    """Whether more games would hardly change the verdict."""
    is_unfair = any(place.is_surely_unfair for place in places(report))
    return is_unfair or verdict(report) in (FAIR, COOPERATIVE)
