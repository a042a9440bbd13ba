"""Runs a job again whenever one of a game's files is saved."""

from __future__ import annotations

import asyncio
import contextlib
import sys
from collections.abc import Callable

from rulesrun.api.watching import Watched
from rulesrun.check.merge import merge
from rulesrun.check.sources import RULES, Sources, holds_tests, own_tests_for
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.terminal.output import enable_escape_codes, report

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def keep_running(games: list[str], job: Callable[[], object], clears_screen: bool) -> None:
    """Returns on Ctrl-C."""
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            watched = _files_of(games)
            before = watched.stamps()
            if clears_screen and enable_escape_codes(sys.stdout):
                print(end=_CLEAR_SCREEN, flush=True)
            try:
                job()
            except RulesError as error:
                report(error.diagnostics)
            sys.stdout.flush()
            print("\nWatching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
            asyncio.run(watched.change_from(before, asyncio.Event()))


def _files_of(games: list[str]) -> Watched:
    files, is_whole = set(games), True
    for game in games:
        sources = Sources(game)
        try:
            sources = Sources.for_testing(game)
            is_whole &= not merge(sources, with_tests=True).mistakes
        except (RulesError, RecursionError):
            is_whole = False
        files.update(sources.texts, *(links.values() for links in sources.links.values()))
    # A file of tests may not have been written yet.
    tests = {own_tests_for(f) for f in files if f.lower().endswith(RULES) and not holds_tests(f)}
    return Watched(files | tests, may_lack_one=not is_whole)
