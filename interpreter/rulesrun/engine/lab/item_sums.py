"""Sums the figures of each item over many games, which is too much arithmetic for Python.

An item's figures are how many times it comes up, in what share of games, for what share of players,
and the share of wins of players with it and without it. For those last two, y counts players and
not parts of a win, which keeps the sums small.
"""

from __future__ import annotations

from attrs import define

from rulesrun import subset
from rulesrun.engine.lab.items import item_of, seats_of, times_of
from rulesrun.engine.tables import ABSENT

FIGURES = 5
TIMES, GAMES, PLAYERS, WITH, WITHOUT = range(FIGURES)
# How many numbers make a figure's sums, and two figures' products: see lab/estimates.py.
SUMS, PRODUCTS = 6, 4


@define(eq=False)
class Sighted:
    """From a Sheet. `items` are those to sum, with ABSENT for one that was never sighted."""

    seats: int
    whole: int
    winners: list[int]
    sightings: list[list[int]]
    items: list[int]


@define(eq=False)
class ItemSums:
    # By item, then by figure.
    sums: list[int]
    with_base: list[int]
    # By item, the products of WITHOUT and WITH.
    edges: list[int]


@define(eq=False)
class _Game:
    """By item, then by figure."""

    xs: list[int]
    ys: list[int]


def most_games(whole: int) -> int:
    """How many games can be summed within 64 bits."""
    return (1 << 62) // max(whole * whole, 1 << 44)


def sum_items(ours: Sighted, base: Sighted | None) -> ItemSums:
    """`base` is another version on the same seeds, with its `items` in the same order."""
    cells = len(ours.items) * FIGURES
    sums, edges = [0] * (cells * SUMS), [0] * (len(ours.items) * PRODUCTS)
    with_base = [0] * (0 if base is None else cells * PRODUCTS)
    rows, base_rows = _rows(ours), _rows(base or ours)
    game, base_game = _Game([0] * cells, [0] * cells), _Game([0] * cells, [0] * cells)
    point = subset.mark()
    for number, winners in enumerate(ours.winners):
        if winners == ABSENT:
            continue
        _observe(game, ours, rows, number)
        for cell in range(cells):
            _add_sums(sums, cell, game.xs[cell], game.ys[cell])
        for row in range(len(ours.items)):
            _add_products(edges, row, game, row * FIGURES + WITHOUT, game, row * FIGURES + WITH)
        if base is not None and base.winners[number] != ABSENT:
            _observe(base_game, base, base_rows, number)
            for cell in range(cells):
                _add_products(with_base, cell, base_game, cell, game, cell)
        subset.tidy(point, 0)
    return ItemSums(sums, with_base, edges)


def _rows(sighted: Sighted) -> list[int]:
    rows = [ABSENT] * (max(sighted.items) + 1)
    for row, item in enumerate(sighted.items):
        if item != ABSENT:
            rows[item] = row
    return rows


def _observe(game: _Game, sighted: Sighted, rows: list[int], number: int) -> None:
    winners, seats, xs, ys = sighted.winners[number], sighted.seats, game.xs, game.ys
    all_wins = sighted.whole if winners else 0
    part = all_wins // max(1, winners.bit_count())
    for first in range(0, len(xs), FIGURES):
        xs[first + TIMES], ys[first + TIMES] = 0, 1
        xs[first + GAMES], ys[first + GAMES] = 0, 1
        xs[first + PLAYERS], ys[first + PLAYERS] = 0, seats
        xs[first + WITH], ys[first + WITH] = 0, 0
        xs[first + WITHOUT], ys[first + WITHOUT] = all_wins, seats
    for sighting in sighted.sightings[number]:
        first, holders = rows[item_of(sighting)] * FIGURES, seats_of(sighting).bit_count()
        wins = (seats_of(sighting) & winners).bit_count() * part
        xs[first + TIMES], xs[first + GAMES], xs[first + PLAYERS] = times_of(sighting), 1, holders
        xs[first + WITH], ys[first + WITH] = wins, holders
        xs[first + WITHOUT], ys[first + WITHOUT] = all_wins - wins, seats - holders


def _add_sums(totals: list[int], entry: int, x: int, y: int) -> None:
    at = entry * SUMS
    totals[at] += y != 0
    totals[at + 1] += x
    totals[at + 2] += y
    totals[at + 3] += x * x
    totals[at + 4] += x * y
    totals[at + 5] += y * y


def _add_products(
    totals: list[int], entry: int, first: _Game, one: int, second: _Game, other: int
) -> None:
    at = entry * PRODUCTS
    totals[at] += first.xs[one] * second.xs[other]
    totals[at + 1] += first.xs[one] * second.ys[other]
    totals[at + 2] += first.ys[one] * second.xs[other]
    totals[at + 3] += first.ys[one] * second.ys[other]
