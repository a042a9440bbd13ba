"""The end of a game: who came where, how each score was made, and what settled a tie."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rulesrun.check.merge import Merged
from rulesrun.engine import outcome
from rulesrun.engine.machine import Machine
from rulesrun.ir import lists, values
from rulesrun.ir.declaring import Expr, walk
from rulesrun.ir.types import ME, Type
from rulesrun.ir.values import Let, Read
from rulesrun.lower.build import Build
from rulesrun.syntax import nodes
from rulesrun.wording.events import Event
from rulesrun.wording.peeking import Peek
from rulesrun.wording.plain import retold
from rulesrun.wording.scores import ScoreTeller
from rulesrun.wording.words import EVERYTHING, listing, player_name, sentence


class Standing(NamedTuple):
    # Those who are level share a place.
    place: int
    # One player, or a team.
    seats: list[int]
    # None in a game with no score.
    score: int | None
    how: str
    has_won: bool


class _Key(NamedTuple):
    """One thing that `winner:` goes by. Higher `ranks` are better."""

    words: str
    ranks: list[Any]
    shown: list[str]


def standings(
    build: Build, merged: Merged, m: Machine, log: Sequence[Event]
) -> tuple[list[Standing], str]:
    """For a game that is over. The cards that a score counts are turned up, as at a real table."""
    rules, winners = build.rules, outcome.winners(m)
    peek, scores = Peek(build, m, EVERYTHING), outcome.scores(m)
    keys = _keys(build, merged, peek)
    teller = ScoreTeller(build, m, log)
    sides = _sides(build, peek)

    def merit(side: list[int]) -> tuple[Any, ...]:
        seat = side[0]
        ranks = [key.ranks[seat] for key in keys] if keys else [scores[seat]]
        return (True,) if seat in winners else (False, *ranks)

    merits = Counter(map(merit, sides))
    found = []
    for side in sorted(sides, key=merit, reverse=True):
        place = 1 + sum(count for other, count in merits.items() if other > merit(side))
        # Partners share a row if they share a score.
        for seats in [side] if len({scores[s] for s in side}) == 1 else [[s] for s in side]:
            score = scores[seats[0]] if rules.score else None
            how = teller.how(seats[0]) or ", ".join(
                f"{key.words.partition(' ')[2]} {key.shown[seats[0]]}"
                for key in keys[: not rules.score]
            )
            found.append(Standing(place, seats, score, how, seats[0] in winners))
    rivals = [side[0] for side in sides if side[0] not in winners and side[0] in m.active]
    return found, _tie_break(keys, winners, rivals, sides)


def _sides(build: Build, peek: Peek) -> list[list[int]]:
    return [[seat] for seat in range(build.rules.players)]


def _keys(build: Build, merged: Merged, peek: Peek) -> list[_Key]:
    rules, found = build.rules, []
    assert rules.winners
    rankings = [one for line in merged.of_kind(nodes.WinnerRanking) for one in line.rankings]
    extremes = (lists.WithHighest, lists.WithLowest)
    loop: Expr | None = next(
        (p for p in walk(rules.winners.value) if isinstance(p, extremes)), None
    )
    for ranking in reversed(rankings):
        if not isinstance(loop, extremes):
            return []
        each = loop.each.combo if isinstance(loop.each, values.ComboRank) else loop.each
        value = Let(loop.item, Read(ME), each)
        got = [peek.value(value, seat) for seat in range(rules.players)]
        if None in got:
            return []
        sign = 1 if isinstance(loop, lists.WithHighest) else -1
        ranks = [[one.worth, *one.tie] if each.type is Type.COMBO else [one] for one in got]
        words = retold(ranking.key.span, rules).removeprefix("the ").replace("your ", "")
        found.append(
            _Key(
                f"{ranking.extreme.words} {words}",
                [tuple(sign * number for number in rank) for rank in ranks],
                [peek.in_words(each.type, one) for one in got],
            )
        )
        loop = loop.items
    return found[::-1]


def _tie_break(
    keys: list[_Key], winners: list[int], rivals: list[int], sides: list[list[int]]
) -> str:
    def names(seats: list[int]) -> str:
        return listing([player_name(s) for side in sides if side[0] in seats for s in side])

    if not winners or not keys[1:]:
        return ""
    best = winners[0]
    level = [seat for seat in rivals if keys[0].ranks[seat] == keys[0].ranks[best]]
    told = [f"{names(sorted([*winners, *level]))} tie on {keys[0].words.partition(' ')[2]}."]
    for key in keys[1:]:
        if beaten := [seat for seat in level if key.ranks[seat] != key.ranks[best]]:
            figures = (f"{player_name(seat)} {key.shown[seat]}" for seat in (best, *beaten))
            verb = "decides" if beaten == level else "comes next"
            told.append(f"the {key.words} {verb}: {', '.join(figures)}.")
            level = [seat for seat in level if seat not in beaten]
    return " ".join(map(sentence, told)) if told[1:] else ""
