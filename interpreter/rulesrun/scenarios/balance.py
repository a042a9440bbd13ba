"""Expectations about many games.

The games are those of `rulesrun simulate` with the same seed, so a test never fails by chance from
one run to the next. It is the measured figure that must lie within the bounds.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from attrs import evolve, frozen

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
from rulesrun.check.scenario_steps import ExpectAverage, ExpectWins, OverManyGames
from rulesrun.check.scenarios import Setting
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.lab.runs import Ends, play_to_ends
from rulesrun.scenarios.holding import evaluate
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, UsageError, did_you_mean
from rulesrun.wording.words import player_name

Failure = tuple[str, ...] | None
_STANDARD_ERRORS = 1.96
_GAMES_AT_ONCE = 100


class CannotMeasure(Exception):
    """Its arguments are the lines of the failure."""


@frozen
class Bounded:
    """A figure from each game, and the bounds on their average."""

    name: str
    values: Sequence[float]
    low: int
    high: int
    unit: str = ""

    @property
    def mean(self) -> float:
        return round(statistics.fmean(self.values), 9)

    @property
    def is_within(self) -> bool:
        return self.low <= self.mean <= self.high

    @property
    def miss(self) -> float:
        """0 midway between the bounds, and 1 at either."""
        return abs(2 * self.mean - self.low - self.high) / max(self.high - self.low, 0.01)

    @property
    def shown(self) -> str:
        return f"{self.mean:.1f}%" if self.unit else f"{self.mean:.2f}"

    @property
    def wording(self) -> str:
        return f"{self.name} {self.shown}; wanted {self.low}{self.unit} to {self.high}{self.unit}"


def measure(game: Game, setting: Setting, step: OverManyGames) -> list[Bounded]:
    """Raises CannotMeasure."""
    low, high, games = step.low, step.high, step.games
    if isinstance(step, ExpectWins):
        winners = [state.winners for state in _played(game, setting, games)]
        shares = {s: [100 / len(won) if s in won else 0 for won in winners] for s in step.seats}
        return [Bounded(f"{player_name(s)} wins", shares[s], low, high, "%") for s in shares]
    if isinstance(step, ExpectAverage):
        values = [evaluate(end, step.figure) for end in _played(game, setting, games)]
        return [Bounded(f"`{step.wording}` averages", values, low, high)]
    if step.is_at_the_end:
        held = [evaluate(end, step.test) for end in _played(game, setting, games)]
    else:
        names, seeds = _bots(game, setting), (seed_of_game(setting.seed, n) for n in range(games))
        held = [any(evaluate(now, step.test) for now in _moments(game, s, names)) for s in seeds]
    return [Bounded(f"`{step.wording}` holds in", [100 * one for one in held], low, high, "%")]


def failure_of(game: Game, setting: Setting, step: OverManyGames) -> Failure:
    try:
        found = measure(game, setting, step)
    except CannotMeasure as problem:
        return problem.args
    outside, unit = [one for one in found if not one.is_within], found[0].unit
    if not outside:
        return None
    if isinstance(step, ExpectWins):
        first = "The wins are out of bounds."
        actual = ", ".join(f"{one.name.split()[0]} {one.shown}" for one in found)
    else:
        often = " holds too seldom or too often." if unit else " is out of bounds."
        first, actual = f"`{step.wording}`{often}", found[0].shown
    expected = f"expected: {step.low}{unit} to {step.high}{unit}"
    return first, expected, f"actual:   {actual}", *_doubt(outside)


def _doubt(outside: Sequence[Bounded]) -> tuple[str, ...]:
    """A warning, if every miss is small enough to be luck."""
    games = len(outside[0].values)
    if games < 2:
        return ()
    reaches = [
        _STANDARD_ERRORS * statistics.stdev(one.values) / math.sqrt(games) for one in outside
    ]
    for one, reach in zip(outside, reaches, strict=True):
        if not one.low - reach <= one.mean <= one.high + reach:
            return ()
    unit = " percentage points" * bool(outside[0].unit)
    return (
        f"This may be luck: {games:,} games measure it only to within "
        f"{max(reaches):.1f}{unit}. Play more games, or widen the bounds.",
    )


def _bots(game: Game, setting: Setting) -> tuple[str, ...]:
    names = setting.bots or ("random",)
    for name in names:
        # A rules file must not be able to name Python code to run, so this check comes first.
        if not is_built_in(name, game):
            known = bot_names(game)
            hint = did_you_mean(name, known) or f"A test can use: {', '.join(known)}."
            raise CannotMeasure(f"There is no bot called `{name}`.", hint)
    try:
        seats = fill_seats(names, game.players, game)
    except UsageError as error:
        raise CannotMeasure(error.diagnostics[0].message, error.diagnostics[0].hint) from None
    if any(int(name.partition(":")[2] or 0) > limits.BUDGET_IN_RULES for name in seats):
        raise CannotMeasure(f"In a test, a bot's budget is at most {limits.BUDGET_IN_RULES:,}.")
    return seats


def _played(game: Game, setting: Setting, games: int) -> Iterator[State]:
    names = _bots(game, setting)
    for first in range(0, games, _GAMES_AT_ONCE):
        numbers = range(first, min(games, first + _GAMES_AT_ONCE))
        seeds = [seed_of_game(setting.seed, number) for number in numbers]
        ends = _ends(game, seeds, names)
        for number, seed, end in zip_longest(numbers, seeds, ends.plays):
            replay = f"To watch it, play with: --seed {seed} --seats {','.join(names)}"
            try:
                state = State(game, end, {}) if end else [*_moments(game, seed, names)][-1]
                if state.is_unfinished:
                    cap = f"{limits.DECISIONS:,} decisions"
                    raise CannotMeasure(f"Game {number + 1} was still going after {cap}.", replay)
                state.play.m.reached = game.build.reached
                yield state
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


def _moments(game: Game, seed: int, names: Sequence[str]) -> Iterator[State]:
    """One game, at each decision and at its end. If it goes wrong, this says how."""
    bots = [make_bot(name, seed, seat, game) for seat, name in enumerate(names)]
    state = game.new_state(seed)
    yield state
    while not state.is_over:
        state.apply(bots[state.current_player].choose(Seat(state)))
        yield state
