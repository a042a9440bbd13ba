"""What a tuned game must do: have fair seats, or pass its tests of balance."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from attrs import define, evolve, field

from rulesrun.api.game import Game, from_sources
from rulesrun.bots.objective import objective_of
from rulesrun.check.scenario_steps import OverManyGames
from rulesrun.check.sources import Sources
from rulesrun.lab import seats
from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.study import Study, Version
from rulesrun.lab.summary import summarise
from rulesrun.lab.trials import tally_trials
from rulesrun.lab.verdict.effort import PILOT_DEALS, USUAL_BOTS, Prices, check_built_in, usual_bot
from rulesrun.lab.wording import Data, bots, counted, figure, percent
from rulesrun.scenarios import balance
from rulesrun.scenarios.suite import Scenario, Suite
from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.wording.words import listing

# With `--effort 1`. Confirming goes through these multiples until its answer is clear.
_GAMES_FOR_A_TRY, _WORK_FOR_A_TRY, _FEWEST_FOR_A_TRY = 2000, 4_000_000, 300
_CONFIRMING = (2, 8, 24)
_MORE_FOR_A_TEST = 4
_MOST_UNFINISHED = 0.05


class Reading(NamedTuple):
    # 1 at the edge of what the goals allow, and more beyond it.
    miss: float
    is_met: bool
    text: str


def broken(why: str) -> Reading:
    return Reading(math.inf, False, why)


class Goals(Protocol):
    @property
    def wording(self) -> str: ...
    def measure(self, variant: Sources, is_final: bool) -> Reading:
        """Final figures come from games that no earlier measure has seen."""


@define
class FairSeats:
    """As `balance` judges them. Until the end, bots keep what they learnt of the original game."""

    base: Game
    bot: str | None
    effort: float
    seed: int
    jobs: int
    scheduler: str | None
    _games: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        base = self.base
        check_built_in(self.bot or USUAL_BOTS[-1], base)
        if len(objective_of(base).teams) == 1:
            hint = "Write what you want as a test, like: expect P1 wins 40% to 60% of 500 games"
            raise UsageError(Diagnostic("Everyone wins together, so any seat is fair.", None, hint))
        pilots = [self.bot or USUAL_BOTS[-1]] * base.players
        prices = Prices.of(base, tally_trials(base, range(PILOT_DEALS), pilots, ()))
        self.bot = self.bot or usual_bot(prices)
        affordable = max(_FEWEST_FOR_A_TRY, _WORK_FOR_A_TRY / prices.of_game([self.bot]))
        self._games = max(FEWEST_GAMES, int(min(affordable, _GAMES_FOR_A_TRY) * self.effort))

    @property
    def wording(self) -> str:
        return (
            f"fair seats, for {counted(self.base.players, 'player')} and {bots([self.bot or ''])}"
        )

    def measure(self, variant: Sources, is_final: bool) -> Reading:
        game = from_sources(variant, self.base.players)
        version = Version.of(game, [self.bot or ""])
        for multiple in _CONFIRMING if is_final else (1,):
            study = Study([version], self._games * multiple, self.seed + is_final)
            study.teacher = None if is_final else self.base
            study.run(self.jobs, self.scheduler)
            report = summarise(study)
            if study.interruption:
                raise UsageError(Diagnostic(study.interruption))
            if trouble := _trouble(report):
                return broken(trouble)
            if seats.is_settled(report):
                break
        places = list(seats.places(report))
        worst, miss = seats.furthest_out(places), max(abs(p.edge) / p.tolerance for p in places)
        is_met = seats.verdict(report) == seats.FAIR if is_final else miss <= 1
        text = f"{worst.name} wins {figure(worst.wins, True)}; fair is {percent(worst.fair_share)}"
        return Reading(miss, is_met, text)


def _trouble(report: Data) -> str:
    if report["failed"]:
        return "the rules go wrong: " + str(report["failures"][0]["message"]).partition("\n")[0]
    if report["unfinished"] > _MOST_UNFINISHED * report["games"]:
        return f"{percent(report['unfinished'] / report['games'])} of games never end"
    return "" if report["fair_share"] else "nobody wins"


@define
class PassingTests:
    """Each is first played just as it is written, so it will pass in the tuned game."""

    names: Sequence[str]

    @property
    def wording(self) -> str:
        return "to pass " + listing([f'"{name}"' for name in self.names])

    def measure(self, variant: Sources, is_final: bool) -> Reading:
        suite = Suite.of(variant)
        tests = [test for test in suite.scenarios if test.name in self.names]
        try:
            found = [one for test in tests for one in _bounded(suite, test, is_final)]
        except balance.CannotMeasure as problem:
            return broken(problem.args[0])
        worst = max(found, key=lambda bounded: bounded.miss)
        return Reading(worst.miss, all(one.is_within for one in found), worst.wording)


def balance_tests(suite: Suite) -> list[str]:
    return [test.name for test in suite.scenarios if test.declaration.is_over_many_games]


def _bounded(suite: Suite, test: Scenario, is_final: bool) -> Iterator[balance.Bounded]:
    setting = evolve(test.setting, seed=test.setting.seed + is_final)
    for step in suite.steps(test):
        if isinstance(step, OverManyGames):
            games = step.games * (_MORE_FOR_A_TEST if is_final else 1)
            yield from balance.measure(suite.game_for(test), setting, step._replace(games=games))
