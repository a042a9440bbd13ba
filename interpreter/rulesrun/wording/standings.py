"""The end of a game: who came where, how each score was made, and what settled a tie."""

from __future__ import annotations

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
    # Those who did exactly alike, as partners do, share a row.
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

    def merit(seat: int) -> tuple[Any, ...]:
        ranks = [key.ranks[seat] for key in keys] if keys else [scores[seat]]
        return (True,) if seat in winners else (False, *ranks)

    merits = [merit(seat) for seat in range(rules.players)]
    rows: dict[tuple[int, int | None, str], list[int]] = {}
    for seat in sorted(range(rules.players), key=merit, reverse=True):
        place = 1 + sum(other > merits[seat] for other in merits)
        how = teller.how(seat) or ", ".join(
            f"{key.words.partition(' ')[2]} {key.shown[seat]}" for key in keys[: not rules.score]
        )
        rows.setdefault((place, scores[seat] if rules.score else None, how), []).append(seat)
    found = [
        Standing(place, seats, score, how, seats[0] in winners)
        for (place, score, how), seats in rows.items()
    ]
    return found, _tie_break(keys, winners, [seat for seat in m.active if seat not in winners])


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


def _tie_break(keys: list[_Key], winners: list[int], rivals: list[int]) -> str:
    if not winners or not keys[1:]:
        return ""
    best = winners[0]
    level = [seat for seat in rivals if keys[0].ranks[seat] == keys[0].ranks[best]]
    names = listing([player_name(seat) for seat in sorted([*winners, *level])])
    told = [f"{names} tie on {keys[0].words.partition(' ')[2]}."]
    for key in keys[1:]:
        if beaten := [seat for seat in level if key.ranks[seat] != key.ranks[best]]:
            figures = (f"{player_name(seat)} {key.shown[seat]}" for seat in (best, *beaten))
            verb = "decides" if beaten == level else "comes next"
            told.append(f"the {key.words} {verb}: {', '.join(figures)}.")
            level = [seat for seat in level if seat not in beaten]
    return " ".join(map(sentence, told)) if told[1:] else ""
