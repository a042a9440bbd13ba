"""Finds a game's tests, its own and inherited, and runs them."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterator, Mapping
from typing import Literal

from attrs import define, evolve, field, frozen

from rulesrun.api.game import Game
from rulesrun.check.checker import Checker
from rulesrun.check.merge import Merged, merge
from rulesrun.check.scenario_steps import Expectation, OverManyGames, Step
from rulesrun.check.scenarios import Setting, check_scenario, setting_of
from rulesrun.check.sources import Sources
from rulesrun.check.stray_tests import refuse_changes_by_tests
from rulesrun.lower.build import lower
from rulesrun.scenarios import inheriting
from rulesrun.scenarios.playback import Playback
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import (
    Diagnostic,
    RulesError,
    Span,
    UsageError,
    refusing_deep_nesting,
)
from rulesrun.wording.events import Event


@frozen
class Scenario:
    name: str
    span: Span
    is_inherited: bool
    setting: Setting
    declaration: nodes.Test


@frozen
class Result:
    """`changed` is an inherited test that fails. `table` is how things stood when it did.

    `note` says why a test is `not applying`, or why one that passed proves less than it seems.
    """

    scenario: Scenario
    status: Literal["passed", "failed", "changed", "not applying"]
    problems: tuple[Diagnostic, ...] = ()
    table: tuple[str, ...] = ()
    events: tuple[Event, ...] = field(default=(), repr=False)
    note: str = ""

    @property
    def has_failed(self) -> bool:
        return self.status in ("failed", "changed")


@define
class _Build:
    game: Game
    steps: dict[str, list[Step] | RulesError]

    @functools.cached_property
    def can_be_played(self) -> bool:
        return inheriting.can_be_played(self.game)


@define
class Suite:
    sources: Sources
    merged: Merged
    scenarios: list[Scenario]
    _builds: dict[tuple[object, ...], _Build] = field(factory=dict)

    @classmethod
    def load(cls, path: str | os.PathLike[str], texts: Mapping[str, str] | None = None) -> Suite:
        """`path` may be the rules file or a file of tests. Raises RulesError."""
        return cls.of(Sources.for_testing(path, texts))

    @classmethod
    def of(cls, sources: Sources) -> Suite:
        with refusing_deep_nesting(None):
            merged = merge(sources, with_tests=True)
        scenarios = [_scenario(test, merged) for test in merged.of_kind(nodes.Test)]
        suite = cls(sources, merged, scenarios)
        suite.game(Setting())
        return suite

    def game(self, setting: Setting) -> Game:
        """The game built for tests: it notes which lines run, in `build.reached`."""
        return self._build(setting).game

    def game_for(self, scenario: Scenario) -> Game:
        return self._build_for(scenario).game

    @property
    def games(self) -> list[Game]:
        return [build.game for build in self._builds.values()]

    def steps(self, scenario: Scenario) -> list[Step]:
        """Raises RulesError if the test itself has a mistake."""
        steps = self._build_for(scenario).steps[scenario.name]
        if isinstance(steps, RulesError):
            raise steps
        return steps

    def run(self, scenario: Scenario) -> Result:
        result = self._run(scenario)
        if not result.has_failed or not self._is_for_other_players(scenario):
            return result
        if setting_of(scenario.declaration).players is None:
            # It names no number of players, so it may hold for the variant's own.
            usual = self._run(evolve(scenario, setting=evolve(scenario.setting, players=None)))
            if not usual.has_failed:
                return usual
        with contextlib.suppress(RulesError):
            if self._build(Setting(scenario.setting.players), True).can_be_played:
                return result
        count = scenario.setting.players
        note = f"the rules don't hold for {count} player{'s' * (count != 1)}"
        return Result(scenario, "not applying", note=note)

    def run_all(self) -> Iterator[Result]:
        return map(self.run, self.scenarios)

    def _run(self, scenario: Scenario) -> Result:
        playback, note = None, ""
        try:
            steps, game = self.steps(scenario), self._build_for(scenario).game
            if any(isinstance(step, OverManyGames) for step in steps) and game.why_unsafe:
                note = f"has unsafe figures: {game.why_unsafe}"
            playback = Playback(game, scenario.setting)
            unrun = playback.run(steps)
        except RulesError as error:
            if note:
                notes = (f"This test {note}.",)
                error = RulesError(*(evolve(d, notes=d.notes + notes) for d in error.diagnostics))
            return self._failure(scenario, error, playback)
        if playback.span and any(isinstance(step, Expectation) for step in unrun):
            note = f"stopped at line {playback.span.line}, where the move tried is not offered"
        return Result(scenario, "passed", events=playback.events, note=note)

    def _failure(self, scenario: Scenario, error: RulesError, playback: Playback | None) -> Result:
        test = scenario.declaration
        reached = (playback and playback.span) or test.body[-1].span
        card = inheriting.removed_card_in(test, self.merged, reached.line)
        if scenario.is_inherited and card:
            return Result(scenario, "not applying", note=f"{card} is removed")
        table: list[str] = []
        # Describing a finished game works out its winners, which may be the very thing that fails.
        with contextlib.suppress(RulesError):
            table = playback.table() if playback else []
        problems = tuple(
            evolve(d, span=test.body[0].span) if isinstance(error, UsageError) else d
            for d in error.diagnostics
        )
        status: Literal["failed", "changed"] = "changed" if scenario.is_inherited else "failed"
        return Result(scenario, status, problems, tuple(table), playback.events if playback else ())

    def _is_for_other_players(self, scenario: Scenario) -> bool:
        players, offered = scenario.setting.players, self.game(Setting()).player_counts
        return scenario.is_inherited and players is not None and players not in offered

    def _build_for(self, scenario: Scenario) -> _Build:
        return self._build(scenario.setting, self._is_for_other_players(scenario))

    def _build(self, setting: Setting, is_for_other_players: bool = False) -> _Build:
        key = (setting.players, setting.options, is_for_other_players)
        if key not in self._builds:
            merged = self.merged
            if is_for_other_players and setting.players is not None:
                merged = inheriting.seating(merged, setting.players)
            checker = Checker(merged, setting.players, dict(setting.options))
            refuse_changes_by_tests(checker)
            steps: dict[str, list[Step] | RulesError] = {}
            for scenario in self.scenarios:
                counts = scenario.setting.players, setting_of(scenario.declaration).players
                if setting.players in counts and scenario.setting.options == setting.options:
                    try:
                        steps[scenario.name] = check_scenario(checker, scenario.declaration)
                    except RulesError as error:
                        steps[scenario.name] = error
            build = lower(checker.rules, is_for_tests=True)
            self._builds[key] = _Build(Game(self.sources, merged, build), steps)
        return self._builds[key]


def _scenario(test: nodes.Test, merged: Merged) -> Scenario:
    setting = setting_of(test)
    if setting.players is None:
        setting = evolve(setting, players=inheriting.players_written_for(test, merged))
    return Scenario(test.name.text, test.span, merged.is_inherited(test), setting, test)
