"""Runs a job again whenever one of a game's files is saved."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from rulesrun.check.merge import merge
from rulesrun.check.sources import RULES, TESTS, Sources
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.terminal.output import enable_escape_codes, report

_ENDINGS = (RULES, ".csv", ".tsv")
_CLEAR_SCREEN = "\x1b[H\x1b[2J"
# Long enough for an editor to finish the several steps of one save.
_SETTLING_SECONDS = 0.1

Stamps = dict[str, tuple[int, int, int] | None]


def keep_running(games: list[str], job: Callable[[], object], clears_screen: bool) -> None:
    """Returns on Ctrl-C."""
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            files, is_whole = _files_of(games)
            before = _stamps(files, is_whole)
            if clears_screen and enable_escape_codes(sys.stdout):
                print(end=_CLEAR_SCREEN, flush=True)
            try:
                job()
            except RulesError as error:
                report(error.diagnostics)
            sys.stdout.flush()
            print("\nWatching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
            _wait_for_change(files, is_whole, before)


def _files_of(games: list[str]) -> tuple[set[str], bool]:
    """The files that the games are made of, and whether all of them could be found and read."""
    files, is_whole = set(games), True
    for game in games:
        sources = Sources(game)
        try:
            is_whole &= not merge(sources, with_tests=True).mistakes
        except (RulesError, RecursionError):
            is_whole = False
        files.update(sources.texts, *(links.values() for links in sources.links.values()))
    # A file of tests may not have been written yet.
    tests = {f.removesuffix(RULES) + TESTS for f in files if not f.endswith(TESTS)}
    return files | tests, is_whole


def _wait_for_change(files: set[str], is_whole: bool, before: Stamps) -> None:
    while _stamps(files, is_whole) == before:
        folders = [folder for folder in _folders(files) if folder.is_dir()]
        try:
            for _ in watchfiles.watch(
                *folders, recursive=False, rust_timeout=500, yield_on_timeout=True
            ):
                if _stamps(files, is_whole) != before:
                    break
        except OSError:
            # A folder has gone, or the system has no watches left: look again by the clock.
            time.sleep(0.5)
    time.sleep(_SETTLING_SECONDS)


def _folders(files: Iterable[str]) -> set[Path]:
    return {Path(file).resolve().parent for file in files}


def _stamps(files: set[str], is_whole: bool) -> Stamps:
    """While a file is missing there is no telling its name, so any rules or table nearby count."""
    nearby = (
        str(path)
        for folder in (() if is_whole else _folders(files))
        for pattern in ("[!.]*", "[!.]*/[!.]*")
        for path in folder.glob(pattern)
        if path.suffix.lower() in _ENDINGS
    )
    return {path: _stamp(path) for path in (*files, *nearby)}


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
