"""A file of designers' tests as pytest sees it: one item for each test."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from rulesrun.check.sources import holds_tests
from rulesrun.check.stray_tests import tests_never_run
from rulesrun.scenarios.reporting import explain_failure
from rulesrun.scenarios.suite import Scenario, Suite
from rulesrun.syntax.diagnostics import RulesError, printable
from rulesrun.syntax.paths import is_same_file


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            suite = Suite.load(self.path)
        except RulesError as error:
            # An error in collecting would stop every other file's tests as well.
            yield BrokenRules.from_parent(self, name="the rules load", error=error)
            return
        main, added = suite.sources.main, suite.sources.added_tests
        tests = added or suite.sources.tests_beside(main) or main
        # Each test is listed once. One of a game's two files, named alone, stands for both.
        is_alone = self._is_named_without(main if holds_tests(self.path.name) else tests)
        for scenario in suite.scenarios:
            home = tests if scenario.is_inherited else scenario.span.source.path
            if is_same_file(home, self.path) or (is_alone and not added):
                name = printable(scenario.name)
                yield ScenarioItem.from_parent(self, name=name, suite=suite, scenario=scenario)
        if is_alone or is_same_file(tests, self.path):
            for name, reason in suite.merged.dropped_tests:
                yield DroppedTest.from_parent(self, name=printable(name), reason=printable(reason))
            for warning in tests_never_run(suite.sources, suite.merged):
                self.warn(pytest.PytestCollectionWarning(str(warning)))

    def _is_named_without(self, other: str) -> bool:
        is_named, path = self.session.isinitpath, Path(other).absolute()
        return is_named(self.path) and not any(map(is_named, (path, *path.parents)))


class ScenarioItem(pytest.Item):
    def __init__(self, *, suite: Suite, scenario: Scenario, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._suite = suite
        self._scenario = scenario

    def runtest(self) -> None:
        result = self._suite.run(self._scenario)
        if result.has_failed:
            pytest.fail(explain_failure(result), pytrace=False)
        if result.status == "not applying":
            pytest.skip(printable(result.note))
        if result.note:
            self.warn(pytest.PytestWarning(result.note))

    def reportinfo(self) -> tuple[Path, int, str]:
        line = 0 if self._scenario.is_inherited else self._scenario.span.line - 1
        return self.path, line, self.name


class DroppedTest(pytest.Item):
    def __init__(self, *, reason: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._reason = reason

    def runtest(self) -> None:
        pytest.skip(f"dropped because {self._reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class BrokenRules(pytest.Item):
    def __init__(self, *, error: RulesError, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._error = error

    def runtest(self) -> None:
        pytest.fail(str(self._error), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
