"""Sums over many games. A tally's size does not grow with their number, and tallies add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from attrs import define, field

from rulesrun.engine.bots.objective import Objective
from rulesrun.lab.estimates import Columns, Products, Sums
from rulesrun.lab.figures import Key, observe, whole_win
from rulesrun.lab.playing import Failure, Item, Played

FAILURES_KEPT = 20
# For each item: how many times it comes up, in what share of games, for what share of players,
# and the share of wins of players with it and without it.
ITEM_FIGURES = ("times", "games", "players", "with", "without")
# Stands for every item that has not come up.
_UNSEEN: Item = ("", "", "")
_Summed = TypeVar("_Summed", Sums, Products)

Games = Sequence[Played | Failure]


@define
class Tally:
    games: int = 0
    unfinished: int = 0
    failed: int = 0
    sums: dict[Key, Sums] = field(factory=dict)
    # For each item, how winning without it and winning with it vary together.
    items: dict[Item, Products] = field(factory=dict)
    # In a comparison, how each figure of the base game and of this one vary together.
    with_base: dict[Key, Products] = field(factory=dict)
    histograms: dict[str, Counter[int]] = field(factory=dict)
    # For each kind of record: the size that ranks it, and the seed of the first game to reach it.
    extremes: dict[str, tuple[int, int]] = field(factory=dict)
    failures: list[Failure] = field(factory=list)

    def __getitem__(self, key: Key) -> Sums:
        return self.sums.get(key, Sums())

    def add(self, later: Tally) -> None:
        self.include(later.items)
        later.include(self.items)
        self.games += later.games
        self.unfinished += later.unfinished
        self.failed += later.failed
        _add_each(self.sums, later.sums)
        _add_each(self.with_base, later.with_base)
        for item, products in later.items.items():
            self.items[item] = self.items.get(item, Products()).plus(products)
        for name, counts in later.histograms.items():
            self.histograms.setdefault(name, Counter()).update(counts)
        for name, (size, seed) in later.extremes.items():
            self._offer(name, size, seed)
        self.failures = (self.failures + later.failures)[:FAILURES_KEPT]

    def include(self, items: Iterable[Item]) -> None:
        """Gives items that never came up in these games the sums that say so."""
        if _UNSEEN not in self.items:
            return
        for item in [item for item in items if item not in self.items]:
            self.items[item] = self.items[_UNSEEN]
            for name in ITEM_FIGURES:
                self.sums[name, *item] = self.sums[name, *_UNSEEN]
                if self.with_base:
                    self.with_base[name, *item] = self.with_base[name, *_UNSEEN]

    def count(self, game: Played | Failure) -> None:
        self.games += 1
        if isinstance(game, Failure):
            self.failed += 1
            self.failures = [*self.failures, game][:FAILURES_KEPT]
        elif not game.is_finished:
            self.unfinished += 1
            self._offer("unfinished", game.decisions, game.seed)
        else:
            self.histograms.setdefault("decisions", Counter())[game.decisions] += 1
            self._offer("longest", game.decisions, game.seed)
            self._offer("shortest", -game.decisions, game.seed)
            self._offer("most_lead_changes", game.lead_changes, game.seed)
            if game.scores:
                self.histograms.setdefault("scores", Counter()).update(map(_rounded, game.scores))
                self._offer("widest_gap", max(game.scores) - min(game.scores), game.seed)
                self._offer("biggest_comeback", game.deficit, game.seed)

    def _offer(self, record: str, size: int, seed: int) -> None:
        if record not in self.extremes or size > self.extremes[record][0]:
            self.extremes[record] = size, seed


def tally_games(versions: Sequence[Games], objectives: Sequence[Objective]) -> list[Tally]:
    """One tally for each version of a game, all played on the same seeds. The first is the base."""
    played = (game for games in versions for game in games if isinstance(game, Played))
    items = dict.fromkeys([_UNSEEN, *(item for game in played for item in game.items)])
    tallies: list[Tally] = []
    base: dict[Key, Columns] = {}
    for games, objective in zip(versions, objectives, strict=True):
        tally = Tally()
        for game in games:
            tally.count(game)
        columns = _overall_columns(games, objective) | _item_columns(games, items)
        tally.sums = {key: Sums.of(column) for key, column in columns.items()}
        tally.items = {
            item: Products.of(columns["without", *item], columns["with", *item]) for item in items
        }
        tally.with_base = {k: Products.of(base[k], c) for k, c in columns.items() if k in base}
        base = base or columns
        tallies.append(tally)
    return tallies


def tally_skill(games: Games, skilled: Sequence[tuple[int, ...]]) -> Tally:
    """`skilled` is the seats of the better bot in each game."""
    tally, wins, wholes = Tally(), [], []
    for game, seats in zip(games, skilled, strict=True):
        tally.count(game)
        if isinstance(game, Played) and game.is_finished:
            wholes.append(whole_win(len(game.seats)))
            ours = sum(seat in seats for seat in game.winners)
            wins.append(ours and wholes[-1] * ours // len(game.winners))
    tally.sums["skill",] = Sums.of((wins, wholes))
    return tally


def _overall_columns(games: Games, objective: Objective) -> dict[Key, Columns]:
    seen = [observe(game, objective) if isinstance(game, Played) else {} for game in games]
    columns: dict[Key, Columns] = {}
    for key in dict.fromkeys(key for observations in seen for key in observations):
        xs, ys = zip(*(observations.get(key, (0, 0)) for observations in seen), strict=True)
        columns[key] = xs, ys
    return columns


def _item_columns(games: Games, items: Iterable[Item]) -> dict[Key, Columns]:
    count = len(games)
    players = len(games[0].seats)
    whole = whole_win(players)
    ones, all_wins = [0] * count, [0] * count
    # For each item, game by game: times, players who had it, and their part of the win.
    found = {item: ([0] * count, [0] * count, [0] * count) for item in items}
    for index, game in enumerate(games):
        if isinstance(game, Failure) or not game.is_finished:
            continue
        ones[index], all_wins[index] = 1, whole if game.winners else 0
        winners = sum(1 << seat for seat in game.winners)
        part = all_wins[index] // max(1, len(game.winners))
        for item, (number, seats) in game.items.items():
            times, holders, wins = found[item]
            times[index], holders[index] = number, seats.bit_count()
            wins[index] = (seats & winners).bit_count() * part
    everyone = [players * one for one in ones]
    columns: dict[Key, Columns] = {}
    for item, (times, holders, wins) in found.items():
        columns["times", *item] = times, ones
        columns["games", *item] = [int(number > 0) for number in times], ones
        columns["players", *item] = holders, everyone
        columns["with", *item] = wins, [held * whole for held in holders]
        columns["without", *item] = (
            [total - theirs for total, theirs in zip(all_wins, wins, strict=True)],
            [(total - held) * whole for total, held in zip(everyone, holders, strict=True)],
        )
    return columns


def _add_each(totals: dict[Key, _Summed], more: dict[Key, _Summed]) -> None:
    for key, value in more.items():
        totals[key] = totals[key].plus(value) if key in totals else value


def _rounded(score: int) -> int:
    """To three figures, so that the histogram stays small whatever the scores."""
    return round(score, min(0, 3 - len(str(abs(score)))))
