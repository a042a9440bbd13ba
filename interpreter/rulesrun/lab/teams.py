"""Who plays with whom, as the games show it, and how often each side wins."""

from __future__ import annotations

from itertools import combinations

from rulesrun.lab.estimates import FEWEST_GAMES, Sums
from rulesrun.lab.tally import Tally


def partnerships(tally: Tally, teams: list[list[int]]) -> list[list[int]]:
    """The game's `teams` or, without any, the seats that always had the same score."""
    seats, finished = range(sum(map(len, teams))), tally["seat", 0].games
    if len(teams) < len(seats) or finished < FEWEST_GAMES:
        return teams
    sides: list[list[int]] = []
    for seat in seats:
        level = (side for side in sides if tally["partners", side[0], seat].y == finished)
        if side := next(level, None):
            side.append(seat)
        else:
            sides.append([seat])
    return sides if len(sides) > 1 else teams


def wins_of(tally: Tally, side: list[int]) -> Sums:
    each = [tally["seat", seat] for seat in side]
    together = sum(tally["partners", *pair].xx for pair in combinations(side, 2))
    return each[0]._replace(
        x=sum(sums.x for sums in each),
        xx=sum(sums.xx for sums in each) + 2 * together,
        xy=sum(sums.xy for sums in each),
    )


def splits_of(tally: Tally, side: list[int]) -> int:
    """In how many games, at least, some of the side won and some did not."""
    return max((tally["partners", *pair].x for pair in combinations(side, 2)), default=0)
