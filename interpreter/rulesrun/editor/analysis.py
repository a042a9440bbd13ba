"""What the checker can learn about a game, or a shared part, however many mistakes it has."""

from __future__ import annotations

import contextlib

from attrs import frozen

from rulesrun.check.checker import Checker
from rulesrun.check.context import Context
from rulesrun.check.merge import Merged, merge
from rulesrun.check.scenarios import check_scenario, setting_of
from rulesrun.check.sources import Sources
from rulesrun.ir.things import Named
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, refusing_deep_nesting
from rulesrun.syntax.tree import Name, walk

_SIGNS_OF_A_GAME = (nodes.Title, nodes.Seats, nodes.Play)


@frozen
class Analysis:
    sources: Sources
    merged: Merged
    context: Context
    mentions: dict[Span, Named]
    mistakes: tuple[Diagnostic, ...]
    # A file for games to `use`. Alone, it may lack anything that they would supply.
    is_part: bool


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
        context = _ForgivingChecker(nothing, None, is_part=True).context
        return Analysis(sources, nothing, context, {}, error.diagnostics, False)
    is_part = not merged.bases and (is_used or not any(map(merged.of_kind, _SIGNS_OF_A_GAME)))
    if is_part:
        names = walk(tuple(merged.declarations.values()))
        merged.unread_words.update(node.key for node in names if isinstance(node, Name))
    checker = _ForgivingChecker(merged, None, is_part)
    mentions = {} if checker.mistakes or is_part else _mentions_in_tests(merged)
    mentions |= checker.rules.mentions
    return Analysis(sources, merged, checker.context, mentions, checker.mistakes, is_part)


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
