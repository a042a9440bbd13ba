"""Finds tests that would not be run as they are written, or not on the game that is played."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from rulesrun.check.checker import Checker
from rulesrun.check.merge import Merged
from rulesrun.check.scenarios import setting_of
from rulesrun.check.sources import RULES, TESTS, Sources, holds_tests, is_bundled, own_tests_for
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span
from rulesrun.syntax.paths import is_same_file, names_in

# What follows a game's name in that of a file that was surely meant for its tests.
_ALMOST_TESTS = r"(\.rules)?[. _-]tests?(\.rules|\.rule|\.txt|\.rtf)*"
_SIGN_OF_A_GAME = re.compile(r"(?im)^(extends|players)\b")


def refuse_changes_by_tests(checker: Checker) -> None:
    """A file of tests is not read in play, so no rule may rest on it. Raises RulesError.

    The checker must not have checked any test yet.
    """
    found = {
        thing.span: Diagnostic(
            f"The rules use `{thing.name}`, at {used_at}, but only tests would see this line.",
            thing.span,
            "Move it to the rules file, or give it another name.",
        )
        for used_at, thing in checker.rules.mentions.items()
        if thing.span and holds_tests(thing.span.source.path) and not thing.span.source.included_at
        if not holds_tests(used_at.source.path)
    }
    if found:
        raise RulesError(*found.values())


def tests_never_run(sources: Sources, merged: Merged) -> Iterator[Diagnostic]:
    home = own_tests_for(sources.main)
    for line in merged.uses_with_tests:
        message = "This file's tests are not run, because `use` brings in only its rules."
        hint = f"Move them to {home}, or write `extends` to inherit them."
        yield Diagnostic(message, line, hint, severity="warning")
    for test in merged.of_kind(nodes.Test):
        if setting_of(test).bots and not test.is_over_many_games:
            message = "These bots are not used: only a test over many games has bots play."
            hint = "Take out `played by`. Any moves that this test leaves open are random."
            yield Diagnostic(message, test.body[0].span, hint, severity="warning")
    if is_bundled(sources.main):
        return
    folder, name = os.path.split(home)
    pattern = re.compile(re.escape(name[: -len(TESTS)]) + _ALMOST_TESTS, re.IGNORECASE)
    for path in (os.path.join(folder, other) for other in names_in(folder)):
        is_read = any(is_same_file(path, read) for read in sources.texts)
        if pattern.fullmatch(os.path.basename(path)) and not is_read and not _is_a_game(path):
            message = f"`{path}` is not run, because of its name."
            hint = f"This game's tests go in a plain text file called {home}."
            yield Diagnostic(message, Span.at(Source(path, ""), 1), hint, severity="warning")


def _is_a_game(path: str) -> bool:
    """Such as `fair-test.rules`, a variant being tried out."""
    try:
        return path.endswith(RULES) and bool(_SIGN_OF_A_GAME.search(Sources(path).read(path).text))
    except RulesError:
        return False
