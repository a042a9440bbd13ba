"""Expectations about many games. Each returns the lines of a failure, or None.

The games are those of `rulesrun simulate` with the same seed, so a test never fails by chance from
one run to the next. It is the measured figure that must lie within the bounds.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.bots.compiling import fast, note_reached
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import (
    bot_names,
    fill_seats,
    is_built_in,
    make_bot,
    mind_of,
    seed_of_game,
)
from rulesrun.bots.scheduling import schedule_of
from rulesrun.bots.seat import Seat
from rulesrun.check.scenarios import Setting
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.lab.runs import Ends, play_to_ends
from rulesrun.ir.values import Function
from rulesrun.scenarios.holding import evaluate
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, UsageError, did_you_mean
from rulesrun.wording.words import player_name

Failure = tuple[str, ...] | None
_STANDARD_ERRORS = 1.96
_GAMES_AT_ONCE = 100


class _CannotMeasure(Exception):
    """Its arguments are the lines of the failure."""


def check_wins(
    game: Game, setting: Setting, seats: tuple[int, ...], low: int, high: int, games: int
) -> Failure:
    def percentages(state: State) -> list[float]:
        winners = state.winners
        return [100 / len(winners) if seat in winners else 0 for seat in seats]

    try:
        columns = list(zip(*_measure(game, setting, games, percentages), strict=True))
    except _CannotMeasure as problem:
        return problem.args
    outside = [column for column in columns if not _is_within(column, low, high)]
    if not outside:
        return None
    actual = ", ".join(
        f"{player_name(seat)} {statistics.fmean(column):.1f}%"
        for seat, column in zip(seats, columns, strict=True)
    )
    lines = "The wins are out of bounds.", f"expected: {low}% to {high}%", f"actual:   {actual}"
    return *lines, *_doubt(outside, low, high, " percentage points")


def check_average(
    game: Game, setting: Setting, wording: str, figure: Function, low: int, high: int, games: int
) -> Failure:
    try:
        rows = _measure(game, setting, games, lambda end: [evaluate(end, figure)])
        values = [value for (value,) in rows]
    except _CannotMeasure as problem:
        return problem.args
    if _is_within(values, low, high):
        return None
    return (
        f"`{wording}` is out of bounds.",
        f"expected: {low} to {high}",
        f"actual:   {statistics.fmean(values):.2f}",
        *_doubt([values], low, high, ""),
    )


def _is_within(values: Sequence[float], low: int, high: int) -> bool:
    return low <= round(statistics.fmean(values), 9) <= high


def _doubt(outside: Sequence[Sequence[float]], low: int, high: int, unit: str) -> tuple[str, ...]:
    """A warning, if every miss is small enough to be luck."""
    if len(outside[0]) < 2:
        return ()
    reaches = [_STANDARD_ERRORS * statistics.stdev(v) / math.sqrt(len(v)) for v in outside]
    for values, reach in zip(outside, reaches, strict=True):
        if not low - reach <= statistics.fmean(values) <= high + reach:
            return ()
    return (
        f"This may be luck: {len(outside[0]):,} games measure it only to within "
        f"{max(reaches):.1f}{unit}. Play more games, or widen the bounds.",
    )


def _bots(game: Game, setting: Setting) -> tuple[str, ...]:
    names = setting.bots or ("random",)
    for name in names:
        # A rules file must not be able to name Python code to run, so this check comes first.
        if not is_built_in(name, game):
            known = bot_names(game)
            hint = did_you_mean(name, known) or f"A test can use: {', '.join(known)}."
            raise _CannotMeasure(f"There is no bot called `{name}`.", hint)
    try:
        seats = fill_seats(names, game.players, game)
    except UsageError as error:
        raise _CannotMeasure(error.diagnostics[0].message, error.diagnostics[0].hint) from None
    if any(int(name.partition(":")[2] or 0) > limits.BUDGET_IN_RULES for name in seats):
        raise _CannotMeasure(f"In a test, a bot's budget is at most {limits.BUDGET_IN_RULES:,}.")
    return seats


def _measure(
    game: Game, setting: Setting, games: int, read: Callable[[State], list[float]]
) -> Iterator[list[float]]:
    names = _bots(game, setting)
    for first in range(0, games, _GAMES_AT_ONCE):
        numbers = range(first, min(games, first + _GAMES_AT_ONCE))
        seeds = [seed_of_game(setting.seed, number) for number in numbers]
        ends = _ends(game, seeds, names)
        for number, seed, end in zip_longest(numbers, seeds, ends.plays):
            replay = f"To watch it, play with: --seed {seed} --seats {','.join(names)}"
            try:
                state = State(game, end, {}) if end else _played_by_moves(game, seed, names)
                if state.is_unfinished:
                    cap = f"{limits.DECISIONS:,} decisions"
                    raise _CannotMeasure(f"Game {number + 1} was still going after {cap}.", replay)
                state.play.m.reached = game.build.reached
                yield read(state)
            except RulesError as error:
                noted = (evolve(found, notes=(*found.notes, replay)) for found in error.diagnostics)
                raise RulesError(*noted) from None


def _ends(game: Game, seeds: Sequence[int], names: Sequence[str]) -> Ends:
    # Random bots want nothing, and the games that find an objective would count as coverage.
    is_random = not any((mind := mind_of(name, game)) and mind.budget for name in names)
    schedule = schedule_of(
        game, seeds, [names], Objective(0, []) if is_random else objective_of(game)
    )
    ends = fast(game, play_to_ends)(game.build.program, schedule, game.build.reached)
    note_reached(game, ends.reached)
    return ends


def _played_by_moves(game: Game, seed: int, names: Sequence[str]) -> State:
    """For a game that went wrong, since this says how."""
    bots = [make_bot(name, seed, seat, game) for seat, name in enumerate(names)]
    state = game.new_state(seed)
    while not state.is_over:
        state.apply(bots[state.current_player].choose(Seat(state)))
    return state
