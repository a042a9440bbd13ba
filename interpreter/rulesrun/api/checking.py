"""Finds all that is wrong with a game without playing it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from rulesrun.api.loaded import Loaded
from rulesrun.api.pictures import warnings_about_looks
from rulesrun.check.cards import Reading
from rulesrun.check.checker import Checker
from rulesrun.check.merge import merge
from rulesrun.check.scenarios import check_scenario, setting_of
from rulesrun.check.sources import Sources
from rulesrun.check.stray_tests import refuse_changes_by_tests, tests_never_run
from rulesrun.check.warnings import find_warnings
from rulesrun.lower.build import lower
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError, refusing_deep_nesting

# By the number of players and the options that a test gives.
_Checkers = dict[tuple[int | None, tuple[tuple[str, str], ...]], Checker]


def check_file(
    path: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    texts: Mapping[str, str] | None = None,
) -> list[Diagnostic]:
    """The errors, warnings and notes of a game and its own tests. Raises only UsageError."""
    return examine(path, players, options, texts=texts)[0]


def examine(
    path: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    texts: Mapping[str, str] | None = None,
) -> tuple[list[Diagnostic], list[Reading]]:
    """What `check_file` finds and, if the rules load, how each card list was read."""
    try:
        sources = Sources.for_testing(path, texts)
        with refusing_deep_nesting(None):
            found, readings = _check(sources, players, options or {})
    except UsageError:
        raise
    except RulesError as error:
        found, readings = list(error.diagnostics), []
    return sorted(dict.fromkeys(found), key=Diagnostic.place), readings


def _check(
    sources: Sources, players: int | None, options: Mapping[str, Any]
) -> tuple[list[Diagnostic], list[Reading]]:
    merged = merge(sources, with_tests=True)
    usual = Checker(merged, players, options)
    refuse_changes_by_tests(usual)
    looks = warnings_about_looks(Loaded(sources, merged, lower(usual.rules)))
    most = players or usual.rules.player_counts[-1]
    largest = usual if most == usual.rules.players else Checker(merged, most, options)
    checkers: _Checkers = {(None, ()): usual} if not options and not players else {}
    return review(sources, largest, checkers) + looks, usual.readings


def review(sources: Sources, largest: Checker, checkers: _Checkers) -> list[Diagnostic]:
    """The warnings about a game that checks, and the mistakes in its own tests.

    `largest` is for the most players, as a deal is largest then. Tests may use `checkers`.
    """
    merged = largest.merged
    # First, since checking a test counts as using what it names.
    warnings = find_warnings(largest)
    found = list(tests_never_run(sources, merged))
    for test in merged.of_kind(nodes.Test):
        if not merged.is_inherited(test):
            setting = setting_of(test)
            key = (setting.players, setting.options)
            try:
                if key not in checkers:
                    checkers[key] = Checker(merged, setting.players, dict(setting.options))
                check_scenario(checkers[key], test)
            except UsageError as error:
                found += (
                    Diagnostic(d.message, test.body[0].span, d.hint) for d in error.diagnostics
                )
            except RulesError as error:
                found += error.diagnostics
    return found + warnings
