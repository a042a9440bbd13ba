"""Turns a game that went wrong into a test, and runs it to be sure that it shows the fault."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun.check.sources import own_tests_for, tests_for
from rulesrun.scenarios.random_games import Trial
from rulesrun.scenarios.suite import Suite
from rulesrun.scenarios.writing import write_scenario
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.syntax.words import fold

# A long list of moves explains little, and any edit to the rules would upset it. One that
# shrinking has halved is at least all to the point.
_MOST_LINES = 14
_MOST_LINES_IF_HALVED = 40


def reproduction(suite: Suite, found: Trial, shrunk: Trial) -> tuple[Trial, str]:
    """A test to paste, and the game that it plays. The test is "" if none shows the fault."""
    for trial, text in _candidates(suite, found, shrunk):
        if _shows(suite, trial, text):
            return trial, text
    return shrunk, ""


def tests_path(suite: Suite) -> str:
    return suite.sources.added_tests or own_tests_for(suite.sources.main)


def _candidates(suite: Suite, found: Trial, shrunk: Trial) -> Iterator[tuple[Trial, str]]:
    if not found.is_unfinished:
        name = _name(suite, shrunk)
        text = write_scenario(shrunk.game, shrunk.seed, shrunk.moves, name, only_tries=True)
        is_halved = 2 * len(shrunk.moves) <= len(found.moves)
        if text.count("\n") <= (_MOST_LINES_IF_HALVED if is_halved else _MOST_LINES):
            yield shrunk, text
    ending = ["play to the end", "expect the game is not unfinished"]
    yield found, write_scenario(found.game, found.seed, (), _name(suite, found), ending)


def _name(suite: Suite, trial: Trial) -> str:
    assert trial.problem
    span = trial.problem.span
    if trial.is_unfinished or span is None:
        name = "The game comes to an end"
    else:
        line = span.source.line(span.line).strip()
        name = f"Nothing goes wrong at: {line[:60].replace(chr(34), '').strip()}"
    taken = {fold(scenario.name) for scenario in suite.scenarios}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if fold(free) not in taken)


def _shows(suite: Suite, trial: Trial, text: str) -> bool:
    assert trial.problem
    texts, path = suite.sources.texts, tests_path(suite)
    try:
        sources = evolve(suite.sources, texts=texts | {path: f"{texts.get(path, '')}\n{text}"})
        if path != tests_for(sources.main):
            sources.added_tests = path
        pasted = Suite.of(sources)
    except RulesError:
        return False
    result = pasted.run(pasted.scenarios[-1])
    if trial.is_unfinished:
        return result.status == "failed"
    return any(problem.message == trial.problem.message for problem in result.problems)
