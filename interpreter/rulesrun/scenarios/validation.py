"""All that `rulesrun test` finds out about one game: its tests, random games and coverage."""

from __future__ import annotations

from collections.abc import Callable

from attrs import define, field, frozen

from rulesrun.api.game import Game
from rulesrun.check.scenarios import Setting
from rulesrun.scenarios.coverage import Coverage, Tally
from rulesrun.scenarios.describing import describe_table
from rulesrun.scenarios.random_games import Trial, at_random, play, play_many
from rulesrun.scenarios.reproducing import reproduction
from rulesrun.scenarios.shrinking import shrink
from rulesrun.scenarios.suite import Result, Suite
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError
from rulesrun.syntax.words import fold

# A game that goes wrong can be slow to do so, and the first few say all there is to say.
_FAILURES_FOR_EACH_COUNT = 3
_FAULTS_SHRUNK = 5
_GAMES_AT_ONCE = 1000


@frozen
class Plan:
    """`games` are played for each number of players, with seeds counting up from `seed`."""

    games: int
    seed: int = 0
    players: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    name_contains: str = ""


@frozen
class Batch:
    players: int
    games: int
    failed: int


@frozen
class Failure:
    """One way in which random games went wrong. `players` and `seed` are the first such game's;
    the rest describes the shortest one found."""

    players: int
    seed: int
    games: int
    problems: tuple[Diagnostic, ...]
    table: tuple[str, ...] = ()
    scenario: str = ""


@define
class Report:
    suite: Suite
    plan: Plan
    results: list[Result] = field(factory=list)
    batches: list[Batch] = field(factory=list)
    failures: list[Failure] = field(factory=list)
    coverage: list[Tally] = field(factory=list)

    @property
    def title(self) -> str:
        return self.suite.game(Setting()).title

    @property
    def has_passed(self) -> bool:
        return not self.failures and not any(result.has_failed for result in self.results)


def validate(suite: Suite, plan: Plan, progress: Callable[[str], None] = lambda _: None) -> Report:
    """Raises UsageError if the plan asks for players or options that the game lacks."""
    report, coverage = Report(suite, plan), Coverage()
    games = _games_to_play(report)
    chosen = [s for s in suite.scenarios if fold(plan.name_contains) in fold(s.name)]
    for number, scenario in enumerate(chosen, 1):
        progress(f"test {number} of {len(chosen)}")
        report.results.append(result := suite.run(scenario))
        coverage.note(suite.game(Setting()), result.events)
    faults: dict[object, list[Trial]] = {}
    for game in games:
        report.batches.append(_play_batch(game, plan, coverage, faults, progress))
    # Before shrinking, which plays games of its own.
    report.coverage = coverage.tallies(suite.games)
    for number, trials in enumerate(faults.values()):
        progress("looking for a shorter game that goes wrong")
        first = trials[0]
        is_worth_shrinking = number < _FAULTS_SHRUNK and not first.is_unfinished
        shown, text = reproduction(
            suite, first, shrink(first, games) if is_worth_shrinking else first
        )
        report.failures.append(_failure(trials, shown, text))
    return report


def _games_to_play(report: Report) -> list[Game]:
    suite, plan = report.suite, report.plan
    games = []
    for players in [plan.players] if plan.players else suite.game(Setting()).player_counts:
        try:
            if plan.games or plan.players or plan.options:
                games.append(suite.game(Setting(players, plan.options)))
        except UsageError:
            raise
        except RulesError as error:
            if all(failure.problems != error.diagnostics for failure in report.failures):
                report.failures.append(Failure(players, plan.seed, 0, error.diagnostics))
    return games if plan.games else []


def _play_batch(
    game: Game,
    plan: Plan,
    coverage: Coverage,
    faults: dict[object, list[Trial]],
    progress: Callable[[str], None],
) -> Batch:
    played = failed = 0
    while played < plan.games and failed < _FAILURES_FOR_EACH_COUNT:
        progress(f"{game.players} players: random game {played + 1} of {plan.games}")
        count = min(plan.games - played, _GAMES_AT_ONCE)
        good, events = play_many(game, plan.seed + played, count)
        played += good
        coverage.note(game, events)
        if good < count:
            seed = plan.seed + played
            trial = play(game, seed, at_random(seed), record=True)
            played += 1
            coverage.note(game, trial.state.log if trial.state else ())
            if trial.problem:
                failed += 1
                faults.setdefault(trial.fault, []).append(trial)
    return Batch(game.players, played, failed)


def _failure(trials: list[Trial], shown: Trial, scenario: str) -> Failure:
    assert shown.problem
    first = trials[0]
    return Failure(
        first.game.players, first.seed, len(trials), (shown.problem,), _table(shown), scenario
    )


def _table(trial: Trial) -> tuple[str, ...]:
    labels = (label for _, label in trial.moves)
    state = play(trial.game, trial.seed, lambda s: s.move_named(next(labels)), record=True).state
    try:
        return tuple(describe_table(state)) if state else ()
    except RulesError:
        # Describing a table works out its scores, which may be the very thing that fails.
        return ()
