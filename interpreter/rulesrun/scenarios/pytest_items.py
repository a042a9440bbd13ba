"""A file of designers' tests as pytest sees it: one item for each test."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from rulesrun.check.sources import RULES, TESTS
from rulesrun.scenarios.reporting import explain_failure
from rulesrun.scenarios.suite import Scenario, Suite
from rulesrun.syntax.diagnostics import RulesError, printable


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            suite = Suite.load(self.path)
        except RulesError as error:
            # An error in collecting would stop every other file's tests as well.
            yield BrokenRules.from_parent(self, name="the rules load", error=error)
            return
        for scenario in suite.scenarios:
            if self._home_of(scenario, suite) == os.path.normpath(self.path):
                name = printable(scenario.name)
                yield ScenarioItem.from_parent(self, name=name, suite=suite, scenario=scenario)

    @staticmethod
    def _home_of(scenario: Scenario, suite: Suite) -> str:
        """Inherited tests are listed once, with the variant's file of tests if it has one."""
        if not scenario.is_inherited:
            return scenario.span.source.path
        main = suite.sources.main
        tests = main.removesuffix(RULES) + TESTS
        return tests if os.path.isfile(tests) else main


class ScenarioItem(pytest.Item):
    def __init__(self, *, suite: Suite, scenario: Scenario, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._suite = suite
        self._scenario = scenario

    def runtest(self) -> None:
        result = self._suite.run(self._scenario)
        if result.status != "passed":
            pytest.fail(explain_failure(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        line = 0 if self._scenario.is_inherited else self._scenario.span.line - 1
        return self.path, line, self.name


class BrokenRules(pytest.Item):
    def __init__(self, *, error: RulesError, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._error = error

    def runtest(self) -> None:
        pytest.fail(str(self._error), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
