"""What the checker can learn about a game, or a shared part, however many mistakes it has."""

from __future__ import annotations

import contextlib
import functools

from attrs import frozen

from rulesrun.api.checking import review
from rulesrun.check.checker import Checker
from rulesrun.check.context import Context
from rulesrun.check.merge import Merged, merge
from rulesrun.check.scenarios import check_scenario, setting_of
from rulesrun.check.sources import Sources
from rulesrun.check.stray_tests import refuse_changes_by_tests
from rulesrun.ir.things import Named
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, refusing_deep_nesting
from rulesrun.syntax.tree import Name, walk

_SIGNS_OF_A_GAME = (nodes.Title, nodes.Seats, nodes.Play)


@frozen
class Analysis:
    sources: Sources
    checker: Checker
    mistakes: tuple[Diagnostic, ...]
    # A file for games to `use`. Alone, it may lack anything that they would supply.
    is_part: bool

    @property
    def merged(self) -> Merged:
        return self.checker.merged

    @property
    def context(self) -> Context:
        return self.checker.context

    @functools.cached_property
    def mentions(self) -> dict[Span, Named]:
        in_tests = {} if self.mistakes or self.is_part else _mentions_in_tests(self.merged)
        return in_tests | self.checker.rules.mentions

    @functools.cached_property
    def findings(self) -> list[Diagnostic]:
        """What `rulesrun check` says of a game, short of lowering it, which takes too long."""
        if self.mistakes:
            return list(self.mistakes)
        try:
            refuse_changes_by_tests(self.checker)
            with refusing_deep_nesting(None):
                found = review(self.sources, self.checker, {})
        except RulesError as error:
            found = list(error.diagnostics)
        return sorted(found, key=Diagnostic.place)


class _ForgivingChecker(Checker):
    """Keeps what it found out, instead of raising."""

    def __init__(self, merged: Merged, players: int | None, is_part: bool) -> None:
        self._is_part = is_part
        self.mistakes: tuple[Diagnostic, ...] = ()
        try:
            super().__init__(merged, players, {})
        except RulesError as error:
            self.mistakes = error.diagnostics

    def _behaviour(self) -> None:
        self.context.has_turns |= self._is_part
        super()._behaviour()

    def _lacks(self, message: str, hint: str) -> None:
        if not self._is_part:
            super()._lacks(message, hint)


def analyse(path: str, texts: dict[str, str], is_used: bool) -> Analysis:
    """`is_used` says that some game has a `use` line for this file."""
    sources = Sources(path, dict(texts))
    try:
        with refusing_deep_nesting(None):
            merged = merge(sources, with_tests=True)
    except RulesError as error:
        nothing = Merged(Source(path, ""), sources.edition)
        checker = _ForgivingChecker(nothing, None, is_part=True)
        return Analysis(sources, checker, error.diagnostics, False)
    is_part = not merged.bases and (is_used or not any(map(merged.of_kind, _SIGNS_OF_A_GAME)))
    if is_part:
        names = walk(tuple(merged.declarations.values()))
        merged.unread_words.update(node.key for node in names if isinstance(node, Name))
    most = next(((one.most or one.fewest).value for one in merged.of_kind(nodes.Seats)), None)
    checker = _ForgivingChecker(merged, most, is_part)
    return Analysis(sources, checker, checker.mistakes, is_part)


def _mentions_in_tests(merged: Merged) -> dict[Span, Named]:
    checkers: dict[int | None, _ForgivingChecker] = {}
    for test in merged.of_kind(nodes.Test):
        players = setting_of(test).players
        if players not in checkers:
            checkers[players] = _ForgivingChecker(merged, players, is_part=False)
        if not checkers[players].mistakes:
            with contextlib.suppress(RulesError):
                check_scenario(checkers[players], test)
    return {at: thing for one in checkers.values() for at, thing in one.rules.mentions.items()}
