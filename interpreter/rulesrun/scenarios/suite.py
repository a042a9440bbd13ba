"""Finds a game's tests, its own and inherited, and runs them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Literal

from attrs import define, evolve, field, frozen

from rulesrun.api.game import Game
from rulesrun.check.checker import Checker, refusing_deep_nesting
from rulesrun.check.merge import Merged, merge
from rulesrun.check.scenarios import Setting, Step, check_scenario, setting_of
from rulesrun.check.sources import Sources, rules_for
from rulesrun.lower.build import lower
from rulesrun.runtime.events import Event
from rulesrun.scenarios.playback import Playback
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span, UsageError
from rulesrun.syntax.tree import Declaration


@frozen
class Scenario:
    name: str
    span: Span
    is_inherited: bool
    setting: Setting
    declaration: Declaration


@frozen
class Result:
    """`changed` is an inherited test that fails. `table` is how things stood when it did."""

    scenario: Scenario
    status: Literal["passed", "failed", "changed"]
    problems: tuple[Diagnostic, ...] = ()
    table: tuple[str, ...] = ()
    events: tuple[Event, ...] = field(default=(), repr=False)


@define
class _Build:
    game: Game
    steps: dict[str, list[Step] | RulesError]


@define
class Suite:
    sources: Sources
    merged: Merged
    scenarios: list[Scenario]
    _builds: dict[tuple[object, ...], _Build] = field(factory=dict)

    @classmethod
    def load(cls, path: str | os.PathLike[str], texts: Mapping[str, str] | None = None) -> Suite:
        """`path` may be the rules file or the file of tests beside it. Raises RulesError."""
        sources = Sources.of(rules_for(path), texts)
        with refusing_deep_nesting(None):
            merged = merge(sources, with_tests=True)
        scenarios = [
            Scenario(
                test.name.text,
                test.span,
                merged.is_inherited(test),
                setting_of(test),
                test,
            )
            for test in merged.of_kind("test")
            if test.name
        ]
        suite = cls(sources, merged, scenarios)
        suite.game(Setting())
        return suite

    def game(self, setting: Setting) -> Game:
        """The game built for tests: it notes which lines run, in `program.covered`."""
        return self._build(setting).game

    @property
    def games(self) -> list[Game]:
        return [build.game for build in self._builds.values()]

    def steps(self, scenario: Scenario) -> list[Step]:
        """Raises RulesError if the test itself has a mistake."""
        steps = self._build(scenario.setting).steps[scenario.name]
        if isinstance(steps, RulesError):
            raise steps
        return steps

    def run(self, scenario: Scenario) -> Result:
        playback = None
        try:
            steps = self.steps(scenario)
            playback = Playback(self.game(scenario.setting), scenario.setting)
            playback.run(steps)
        except RulesError as error:
            table = tuple(playback.table() if playback else ())
            status: Literal["failed", "changed"] = "changed" if scenario.is_inherited else "failed"
            first_line = scenario.declaration.body[0].span
            problems = (
                evolve(d, span=first_line) if isinstance(error, UsageError) else d
                for d in error.diagnostics
            )
            return Result(
                scenario, status, tuple(problems), table, playback.events if playback else ()
            )
        return Result(scenario, "passed", events=playback.events)

    def run_all(self) -> Iterator[Result]:
        return map(self.run, self.scenarios)

    def _build(self, setting: Setting) -> _Build:
        key = (setting.players, setting.options)
        if key not in self._builds:
            checker = Checker(self.merged, setting.players, dict(setting.options))
            steps: dict[str, list[Step] | RulesError] = {}
            for scenario in self.scenarios:
                if (scenario.setting.players, scenario.setting.options) == key:
                    try:
                        steps[scenario.name] = check_scenario(checker, scenario.declaration)
                    except RulesError as error:
                        steps[scenario.name] = error
            program = lower(checker.rules, is_for_tests=True)
            self._builds[key] = _Build(Game(self.sources, self.merged, program), steps)
        return self._builds[key]
