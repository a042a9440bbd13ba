"""Sums over many games. A tally's size does not grow with their number, and tallies add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, compress
from operator import ne
from typing import TypeVar

from attrs import define, field

from rulesrun.bots.compiling import fast
from rulesrun.bots.objective import objective_of
from rulesrun.engine.lab import item_sums
from rulesrun.engine.lab.figures import Figure, Sheet, column_of
from rulesrun.engine.lab.item_sums import FIGURES, PRODUCTS, SUMS, Sighted
from rulesrun.ir.types import ABSENT
from rulesrun.lab.estimates import Columns, Products, Sums, dot
from rulesrun.lab.figures import OVERALL, TIMED, Key
from rulesrun.lab.items import Item
from rulesrun.lab.playing import Failure, Games

FAILURES_KEPT = 20
# In the order of engine/lab/item_sums.py.
ITEM_FIGURES = ("times", "games", "players", "with", "without")
# Stands for every item that has not come up.
_UNSEEN: Item = ("", "", "")
_Summed = TypeVar("_Summed", Sums, Products)
# For each kind of record: the figure that ranks it, and whether more is further out.
_EXTREMES = {
    "unfinished": (Figure.AN_UNFINISHED_LENGTH, 1),
    "longest": (Figure.DECISIONS, 1),
    "shortest": (Figure.DECISIONS, -1),
    "most_lead_changes": (Figure.A_COUNT_OF_LEADS, 1),
    "widest_gap": (Figure.A_GAP, 1),
    "biggest_comeback": (Figure.A_DEFICIT, 1),
}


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

    def _offer(self, record: str, size: int, seed: int) -> None:
        if record not in self.extremes or size > self.extremes[record][0]:
            self.extremes[record] = size, seed


def tally_games(versions: Sequence[Games]) -> list[Tally]:
    """One tally for each version of a game, all played on the same seeds. The first is the base."""
    numbers = [{games.items.named(n): n for n in games.sheet.items} for games in versions]
    items = [*dict.fromkeys([_UNSEEN, *(item for sighted in numbers for item in sighted)])]
    tallies: list[Tally] = []
    base: dict[Key, Columns] = {}
    base_sighted = None
    for games, number_of in zip(versions, numbers, strict=True):
        sheet, tally = games.sheet, _counted(games)
        columns = _columns(sheet)
        tally.sums = {key: Sums.of(column) for key, column in columns.items()}
        tally.sums |= _of_partners(games)
        tally.with_base = {k: Products.of(base[k], c) for k, c in columns.items() if k in base}
        wanted = [number_of.get(item, ABSENT) for item in items]
        sighted = Sighted(sheet.seats, sheet.whole, sheet.winners, sheet.sightings, wanted)
        found = fast(games.game, item_sums.sum_items)(sighted, base_sighted)
        _take_item_sums(tally, items, found, sheet.whole, versions[0].sheet.whole)
        base, base_sighted = base or columns, base_sighted or sighted
        tallies.append(tally)
    return tallies


def tally_skill(games: Games, teams: Sequence[Sequence[int]]) -> Tally:
    """The better bot played these `teams` in rotation."""
    tally, sheet = _counted(games), games.sheet
    wins = [
        sum(_column(sheet, Figure.SEAT, seat)[0][number] for seat in teams[number % len(teams)])
        for number in range(tally.games)
    ]
    tally.sums["skill",] = Sums.of((wins, _column(sheet, Figure.SEAT)[1]))
    decided = [sheet.whole * (winners not in (0, ABSENT)) for winners in sheet.winners]
    tally.sums["decided",] = Sums.of((wins, decided))
    tally.sums["score", 0] = Sums.of(_column(sheet, Figure.SCORE))
    return tally


def _of_partners(games: Games) -> dict[Key, Sums]:
    """For two seats that are a team, or had the same score in all these games: x counts the games
    that only one of them won, and xx is the product of their wins."""
    sheet, objective = games.sheet, objective_of(games.game)
    found: dict[Key, Sums] = {}
    for pair in combinations(range(sheet.seats), 2):
        scores, others = (_column(sheet, Figure.SCORE, seat)[0] for seat in pair)
        if pair[1] in objective.fixed_team_of(pair[0]) or (
            objective.direction and scores == others
        ):
            wins, other_wins = (_column(sheet, Figure.SEAT, seat)[0] for seat in pair)
            finished = len(sheet.winners) - sheet.winners.count(ABSENT)
            splits = sum(map(ne, wins, other_wins))
            found["partners", *pair] = Sums(finished, splits, finished, dot(wins, other_wins))
    return found


def _column(sheet: Sheet, figure: Figure, seat: int = 0) -> Columns:
    column = column_of(figure, seat, sheet.seats)
    return sheet.xs[column], sheet.ys[column]


def _columns(sheet: Sheet) -> dict[Key, Columns]:
    columns: dict[Key, Columns] = {
        (n,): _column(sheet, Figure[n.upper()]) for n in (*OVERALL, *TIMED)
    }
    for figure in (Figure.SEAT, Figure.ORDER, Figure.SCORE):
        columns |= {(figure.name.lower(), s): _column(sheet, figure, s) for s in range(sheet.seats)}
    return columns


def _counted(games: Games) -> Tally:
    sheet = games.sheet
    failures = [game for game in games.told if isinstance(game, Failure)]
    tally = Tally(len(games.seeds), sum(_column(sheet, Figure.UNFINISHED)[0]), len(failures))
    tally.failures = failures[:FAILURES_KEPT]
    for record, (figure, sign) in _EXTREMES.items():
        xs, ys = _column(sheet, figure)
        if sizes := [*compress(xs, ys)]:
            size = max(sizes) if sign > 0 else min(sizes)
            tally.extremes[record] = sign * size, [*compress(games.seeds, ys)][sizes.index(size)]
    if lengths := Counter(compress(*_column(sheet, Figure.DECISIONS))):
        tally.histograms["decisions"] = lengths
    for seat in range(sheet.seats):
        for score, count in Counter(compress(*_column(sheet, Figure.SCORE, seat))).items():
            tally.histograms.setdefault("scores", Counter())[_rounded(score)] += count
    return tally


def _take_item_sums(
    tally: Tally, items: list[Item], found: item_sums.ItemSums, whole: int, base_whole: int
) -> None:
    """The engine's shares of wins count players below the line. A tally's count parts of a win."""
    for row, item in enumerate(items):
        edge = Products(*found.edges[row * PRODUCTS : (row + 1) * PRODUCTS])
        tally.items[item] = edge.scaled(whole, whole)
        for cell, name in enumerate(ITEM_FIGURES, row * FIGURES):
            is_wins = name.startswith("with")
            sums = Sums(*found.sums[cell * SUMS : (cell + 1) * SUMS])
            tally.sums[name, *item] = sums.scaled(whole) if is_wins else sums
            if found.with_base:
                both = Products(*found.with_base[cell * PRODUCTS : (cell + 1) * PRODUCTS])
                tally.with_base[name, *item] = both.scaled(base_whole, whole) if is_wins else both


def _add_each(totals: dict[Key, _Summed], more: dict[Key, _Summed]) -> None:
    for key, value in more.items():
        totals[key] = totals[key].plus(value) if key in totals else value


def _rounded(score: int) -> int:
    """To three figures, so that the histogram stays small whatever the scores."""
    return round(score, min(0, 3 - len(str(abs(score)))))
